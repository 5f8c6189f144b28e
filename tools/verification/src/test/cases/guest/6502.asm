        .org $FF00
triple: sta $10
        asl
        clc
        adc $10
        rts
        .res $FFFC - *
        .word triple, triple

!test "with the program at the top of memory"
        lda #50
        jsr triple
        assert a == 150 && nf && [$10] == 50
endtest
