; What sources for ca65 commonly use.
        .setcpu "6502"
        .org $0800
ZP      = $10
PORT    := $D000
count   .set 1
.enum Colour
        black
        white = 5
        red
.endenum
.struct Point
        xpos .byte
        ypos .word
        name .res 4
.endstruct
start:  lda #<text
        ldx #>text+1
        lda ZP
        lda a:ZP
        sta (ZP),y
        lda (ZP,x)
        stx ZP+1,y
        lda ZP,y
        lda 3*(1+2)
        asl
        rol a
        jmp (PORT)
@loop:  dex
        bne @loop
:       dey
        bne :-
        beq :+
        bcc :++
:       nop
:       jmp *+3
.proc inner
@loop:  bne @loop
done:   rts
.endproc
        jsr inner
        jmp inner::done
        lda #Colour::red
        ldy #Point::name + .sizeof(Point)
.macro add16 target, value
        .local skip
        lda #value
        .ifnblank target
        adc target
        .endif
        bcc skip
        inc target+1
skip:
.endmacro
        add16 ZP, 1
        add16 PORT, %1010
.repeat 3, i
        .byte i * count
        count .set count + 1
.endrepeat
.if .defined(ZP) .and ZP = $10
        .byte 1 + 2 & 2, 1 | 2 + 1, 3 > 2, 7 .mod 4, .hibyte(PORT)
.endif
        .org $2000
text:   .asciiz "a\", "b"
        .addr text, *
        .dword $12345678
        .res 2, $EA
.repeat .strlen("high"), i
        .byte .strat("high", i) | $80
.endrepeat
