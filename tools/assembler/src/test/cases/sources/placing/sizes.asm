; options: isa=6502 listing
        .org $F8
        lda first
        lda second
        .res $FE - *
first:  .byte 1, 2
second: .byte 3
