; options: isa=6502
        lda later
here:   nop
        .if here > 2
        .endif
        .if * - here = 1
        lda #256
        .endif
        sta #1
later = 5
