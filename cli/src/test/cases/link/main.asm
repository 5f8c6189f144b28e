; With print.asm, the source of version-1.o and version-1.a.
        global start
start:  ldx #0
        lda counter
        jsr print
        bne start
        lda #<(message + 1)
        dw message - start, print
