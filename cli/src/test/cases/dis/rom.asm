; 6502 --origin 0xff00 | --source --dialect ca65
        .org $ff00
squares: .byte 0, 1, 4, 9, 16, 25
reset:  lda #<greeting
        sta $10
        lda #>greeting
        sta $11
        ldx #5
loop:   lda squares,x
        sta a:$0020,x
        jsr show
        dex
        bpl loop
        jmp (onward)
show:   ldy #0
        lda ($10),y
        rts
idle:   jmp idle
nmi:    inc $12
irq:    rti
onward: .word idle
greeting: .byte "READY.", 0
        .res $fffa - *, $ff
        .word nmi, reset, irq
