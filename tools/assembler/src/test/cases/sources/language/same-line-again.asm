; A line that stands twice means what it means at each place.
        org $100
        ld hl,1b
1:      nop
        ld hl,1b
        ld a,'x'
        .charmap 'x', 7
        ld a,'x'
        jr $104
        jr $104
n       defl 1
        ld b,n
n       defl 2
        ld b,n
        ld de,$
        ld de,$
        inc c
        if 0
        inc c
        endif
one:    inc c : inc d
        inc c : inc d
        inc c : inc d
#define c e
        inc c
        halt
        macro halt
        db $AA
        endm
        halt
