# The software interrupt ends a wfi and comes before the timer's; both are vectored.
        .include "lib.inc"
        la t0, vectors + 1; csrw mtvec, t0
        li s0, 0x2000000; li s1, 0x2004000
        lw a0, 0(s1); hex a0
        li t1, -1; sw t1, 4(s1)
        csrr a0, mip; hex a0
        li t1, 3; sw t1, 0(s0)
        lw a0, 0(s0); hex a0
        li t0, 0x88; csrw mie, t0
        wfi
        sw zero, 4(s1)
        csrr a0, mip; hex a0
        csrsi mstatus, 8
1:      j 1b
        .balign 64
vectors:
        .skip 12
        j software
        .skip 12
        j timer
software:
        csrr a0, mcause; andi a0, a0, 63; hex a0
        csrr a0, mstatus; andi a0, a0, 0x88; hex a0
        sw zero, 0(s0)
        mret
timer:  csrr a0, mcause; slti a1, a0, 0; andi a0, a0, 63; hex a0; hex a1
        li s2, 0x200BFF8; li t0, 5; sw t0, 4(s2)
        lw a0, 4(s2); hex a0
        quit
