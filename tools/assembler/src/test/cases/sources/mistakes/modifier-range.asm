# options: isa=rv64im
        .org 0x80000000
near = far - 0x1000
far:    lui a0, %hi(far)
        lui a0, %hi(near + 0x800)
        lui a0, %hi(0x123456789)
        addi a0, a0, %lo(0x123456789)
# These fit.
        lui a0, %hi(near + 0x7FF)
        addi a0, a0, %lo(far)
        lui a0, %hi(0x80000000)
        lui a0, %hi(-1)
