# The 16550's registers: at reset, behind the divisor latch, and once it is set up.
        .include "lib.inc"
        li s0, 0x10000000
.irp at, 1, 2, 3, 4, 5, 6, 7
        lbu a0, \at(s0); hex a0
.endr
        li t0, 0x80; sb t0, 3(s0)
        lbu a0, 0(s0)
        li t0, 3; sb t0, 0(s0); li t0, 1; sb t0, 1(s0)
        lbu a1, 0(s0); lbu a2, 1(s0)
        li t0, 3; sb t0, 3(s0)
        hex a0; hex a1; hex a2
        li t0, 7; sb t0, 2(s0)
        li t0, 0xF2; sb t0, 1(s0)
        li t0, 0x0B; sb t0, 4(s0)
        li t0, 0x5A; sb t0, 7(s0)
        lbu a0, 2(s0); lbu a1, 2(s0); hex a0; hex a1
.irp at, 0, 1, 3, 4, 5, 7
        lbu a0, \at(s0); hex a0
.endr
        quit
