# options: isa=rv32imc
        addi a0, a0, 1
        .option norvc
        addi a0, a0, 1
        .option rvc
        addi a0, a0, 1
1:      call 1b
        .if . - 1b == 8
        .byte 1, 2
        .endif
