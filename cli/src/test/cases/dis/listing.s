# rv32imc | --aliases --function main
        .globl _start
_start: call main
main:   la a0, buffer + 8
        li a1, 1000
.Lagain: addi a1, a1, -1
        bnez a1, .Lagain
        not a2, a1
        jal _start
        ret
after:  nop
        .bss
buffer: .zero 16
