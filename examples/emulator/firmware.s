# Machine-mode firmware: it takes two exceptions and three timer interrupts, and prints each cause.
#   opwright run --isa rv32imc_zicsr --host bare examples/emulator/firmware.s
        .equ CONSOLE, 0x10000000
        .equ STOP, 0x100000
        .equ CLOCK, 0x200BFF8
        .equ ALARM, 0x2004000

        .option norvc
        .globl _start
_start: la t0, handler
        csrw mtvec, t0
        ecall
        unimp
        call wind
        li t0, 0x80
        csrs mie, t0
        csrsi mstatus, 8
        li s0, 3
1:      wfi
        addi s0, s0, -1
        bnez s0, 1b
        li t0, CONSOLE
        li t1, 10
        sb t1, 0(t0)
        li t0, STOP
        li t1, 0x5555           # Success.
        sw t1, 0(t0)

# Sets the alarm to 1000 cycles from now.
wind:   li t0, CLOCK
        lw t1, 0(t0)
        addi t1, t1, 1000
        li t0, ALARM
        sw t1, 0(t0)
        sw zero, 4(t0)
        ret

# Prints the cause as a letter, with a for 0.
        .balign 4
handler:
        csrr t2, mcause
        addi t1, t2, 'a'
        li t0, CONSOLE
        sb t1, 0(t0)
        bltz t2, 1f
        csrr t0, mepc
        addi t0, t0, 4
        csrw mepc, t0
        mret
1:      call wind
        mret
