        .org $1234
first:  .lobytes first, last
        .hibytes first, last
        .dbyt last
        .if .not .defined(missing)
        .charmap 'A', 1
        .charmap $42, 2
        .byte "ABC", 'A'
        .endif
        .define SUM(one, two) one + two
        .byte SUM(1, 2)
last:   rts
