; options: device=zx48
        region tiny, $100, 4
        region tiny, $200, 4
        region odd, 0, 4, space = disk
        section tiny
        ld hl, 0
        ld de, 0
        section rom
        db 1
        nop
        section other, nowhere
        section .text
        org $FFFF
        dw 0
