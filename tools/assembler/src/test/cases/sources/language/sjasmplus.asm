; options: dialect=sjasmplus listing
        DEVICE ZXSPECTRUM48
        ORG #8000
        DEFINE WIDTH 32
top     ld a,[hl]
        MODULE video
top     ld de,hl
.row    push bc,de
        jp @top
        jp top.row
        jp after
        ENDMODULE
after   jp video.top.row
        MACRO fill name, items
table_name db items
        ENDM
        fill one, <1, 2>
        dw table_one
1       djnz 1b
        ld hl,1_b
        ld a,1b
        DUP 2, n
        db n * WIDTH
        EDUP
        .2 nop
        ds later
        db 1<<2+1, high 1234h+1, not 1, (0-4)/2, 1'0, 3 <? 2 /* the least */
        dc "ab"
        add b
        ld hx,1
ret:
later = 2
        STRUCT Header
magic   TEXT 3, { "Z", 1 }
        ALIGN 4
length  WORD 9
        ENDS
        Header
        IFDEF __SJASMPLUS__
        @ret ns
        ENDIF
        and (1<<3)
        ld a,(')')
