; options: isa=6502 listing
        .zeropage
pointer: .res 2
        .code
        .org $8000
        .feature labels_without_colons
start   lda (pointer),y
        sta flag
        .word start - *, start - *
        .segment "ZEROPAGE"
flag:   .res 1
