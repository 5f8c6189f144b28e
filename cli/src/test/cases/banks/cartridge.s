.zeropage
count:  .res 1
.code
reset:  lda #.bank(far)
        sta $FFF0
        jsr far
        sta $7000
.segment "FIRST"
        lda #1
        rts
.segment "SECOND"
far:    lda #2
        rts
.segment "VECTORS"
        .word reset, reset, reset
