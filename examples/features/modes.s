again:  lda #'o'
        sta 0xFF00
        rep #0x20
        .a16
        lda #0x0A6B
        sta 0xFF00
        swap
        sta 0xFF00
        sep #0x20
        .a8
        lda #7
        sta 0xFF01
