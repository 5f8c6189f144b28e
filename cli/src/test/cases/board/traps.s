# Causes, return addresses, read-only and missing registers, and misaligned data.
        .include "lib.inc"
        la t0, handler; csrw mtvec, t0
        ecall
        ebreak
        unimp
        .word 0xFFFFFFFF
        csrw mhartid, zero
        csrrs a0, mhartid, zero
        csrr a0, 0xB01
        csrr a0, 0x321
        csrr a0, 0xB03
        csrr a0, 0x323
        csrr a0, 0xB83
        csrr a0, 0x3A1
        .word 0x0010908F        # fence.i with its reserved fields set.
        li t0, -1; csrw mscratch, t0; csrrci a0, mscratch, 5; csrr a0, mscratch; hex a0
        la t0, _start; lw a0, 1(t0); hex a0
        quit
handler:
        csrr a1, mcause; hex a1
        csrr a1, mepc; hex a1
        addi a1, a1, 4; csrw mepc, a1
        mret
