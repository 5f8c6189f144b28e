# A Linux program: opwright run --isa rv32i examples/assembly/hello.s
        .equ WRITE, 64
        .equ EXIT, 93

        .text
        .globl _start
_start: li a0, 1
        la a1, greeting
        li a2, length
        li a7, WRITE
        ecall
        li a0, 0
        li a7, EXIT
        ecall

        .section .rodata
greeting:
        .ascii "Hello from RISC-V!\n"
        .equ length, . - greeting
