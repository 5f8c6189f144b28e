# options: isa=rv64imc
        addi a0, a0, 5000
        lw a0, 4(x32)
        call 0x100000000
        j . + 3
        li a0, 0x1ffffffffffffffff
        addi a0, a0, %pcrel_lo(.)
        fadd.s f0, f1, f2
        .bss
        .byte 1
