; options: isa=6502 listing
        *= $0600
start   LDA #<text
        ldx #>text
@next:  lda text,x
        sta pointer : sta a:pointer
        bne @next
:       jmp :-
        .res 1
text:   .byte "hi", 0
        .word *, start
pointer = $FB
