# Faults of memory reach the guest with their address. The status is the number of the check that fails.
        .macro expect cause, address, code:vararg
        addi s0, s0, 1
        li s1, -1
        la s3, 9f
        \code
9:      li t0, \cause
        bne s1, t0, fail
        li t0, \address
        bne s2, t0, fail
        .endm

_start: la t0, handler
        csrw mtvec, t0
        li a0, 0x0E000000
        li a1, 0xFFFFE
        expect 5, 0x0E000004, lw a2, 4(a0)
        expect 7, 0x0E000000, sb a2, 0(a0)
        expect 1, 0x0E000000, jr a0
        expect 5, 0x100000, lw a2, 0(a1)
        expect 7, 0x0E000000, amoadd.w a2, a2, (a0)
        expect 5, 0x0E000000, lr.w a2, (a0)
        expect 6, 0xFFFFE, amoadd.w a2, a2, (a1)
        expect 2, 0, fadd.s f0, f0, f0

        # User mode may run and read up to 0x8000, and also write the 64 bytes at 0x9000.
        li t0, 0x8000 >> 2
        csrw pmpaddr0, t0
        li t0, 0x9000 >> 2 | 7
        csrw pmpaddr1, t0
        li t0, 0x1B0D
        csrw pmpcfg0, t0
        li a0, 0x9000
        # This loop is hot in machine mode before user mode runs it.
        li a1, 100000
        call count
        li t0, 0x1800
        csrc mstatus, t0
        la t0, user
        csrw mepc, t0
        mret
user:   li a1, 100
        call count
        addi a0, a0, 64
        li a1, 100
        expect 5, 0x9040, call count
        expect 7, 0x903E, sw a2, -2(a0)
        expect 7, 0x10, sw a2, 16(zero)
        expect 1, 0x9000, jalr -64(a0)
        expect 2, 0, csrr a2, mstatus
        expect 2, 0, mret
        expect 2, 0, rdcycle a2
        expect 8, 0, ecall

        # The handler has come back in machine mode. A locked entry binds that too, and cannot be changed.
        li t0, 0x990D
        csrw pmpcfg0, t0
        csrw pmpcfg0, zero
        lw a2, -64(a0)
        sw a2, 0(a0)
        expect 7, 0x9000, sw a2, -64(a0)
        li s0, 0
fail:   li t0, 0x200000
        sb s0, 0(t0)

count:  lw a2, 0(a0)
        sw a1, 0(a0)
        addi a1, a1, -1
        bnez a1, count
        ret

        .balign 4
handler: csrr s1, mcause
        csrr s2, mtval
        csrw mepc, s3
        li t0, 8
        bne s1, t0, 1f
        jr s3
1:      mret
