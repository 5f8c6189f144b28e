# Sleeps until the host's timer interrupts, and reads the counters and the lines.
        .globl _start
_start: la t0, tick
        csrw mtvec, t0
        li t0, 0x2004000
        li t1, 500
        sw t1, 0(t0)
        sw zero, 4(t0)
        li t1, 0x80
        csrw mie, t1
        csrsi mstatus, 8
        wfi
tick:   rdcycle a0
        rdtime a1
        csrr a2, mip
        li t0, 0x200bff8
        lw a3, 0(t0)
        add a0, a0, a3
        li t0, 0x100000
        li t1, 0x5555
        sw t1, 0(t0)
