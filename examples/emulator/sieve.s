# Counts the primes below 1000, many times over, and exits with their number, 168:
#   opwright run --isa rv32im examples/emulator/sieve.s --profile
        .ifndef ROUNDS
        .equ ROUNDS, 1000
        .endif
        .equ SIZE, 1000

        .text
        .globl _start
_start: li s0, ROUNDS
1:      call clear
        call sieve
        addi s0, s0, -1
        bnez s0, 1b
        li a7, 93
        ecall

clear:  la t0, crossed
        addi t1, t0, SIZE
1:      sw zero, 0(t0)
        addi t0, t0, 4
        bltu t0, t1, 1b
        ret

sieve:  la t0, crossed
        li a0, 0
        li t1, 2
        li t2, SIZE
1:      add t3, t0, t1
        lbu t3, 0(t3)
        bnez t3, 3f
        addi a0, a0, 1
        mul t3, t1, t1
2:      bge t3, t2, 3f
        add t4, t0, t3
        sb t2, 0(t4)
        add t3, t3, t1
        j 2b
3:      addi t1, t1, 1
        blt t1, t2, 1b
        ret

        .bss
        .balign 4
crossed:
        .zero SIZE
