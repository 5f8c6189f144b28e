# Prints a greeting on the board of wren-board.isa.
        ldi  a0, greeting
        ldi  a1, 0x100000       # the console
        ldb  a2, 0(a0)
next:   stb  a2, 0(a1)
        addi a0, a0, 1
        ldb  a2, 0(a0)
        bnez a2, next
        halt

greeting:
        .asciz "Hello from Wren\n"
