# The finisher passes over what is no command, and takes a failure's code from the upper half.
        .include "lib.inc"
        li t0, 0x100000
        sw zero, 0(t0)
        li t1, 0x1234; sw t1, 0(t0)
        lw a0, 0(t0); hex a0
        quit 0x73333
