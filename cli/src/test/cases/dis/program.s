# rv32imc | --source
        .globl _start
_start: la a0, message
        lui a1, %hi(counter)
        lw a2, %lo(counter)(a1)
        li a3, 0x10010          # a number, though it lies in the code
        la t0, cases
        lw t1, 4(t0)
        add t1, t1, t0
        jr t1
.Lone:  call finish
.Ltwo:  beqz a2, .Lone
        j .Ltwo
finish: li a7, 93
        ecall
        .section .rodata
        .balign 4
cases:  .word .Lone - cases, .Ltwo - cases
message: .asciz "a \"quoted\" line\n"
        .data
hooks:  .word finish, message + 2, 7
        .bss
counter: .zero 4
