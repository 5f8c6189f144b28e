; Numbers, precedence, strings and macros, as pasmo reads them.
        org 100h
five    equ 5
start   db $1F, #1F, 0x1F, 1Fh, %101, 101b, 17q, 17o, 12d, 017, &1F, &h1F, 0b1h, 1$0
        dw -1+2, 1<<2+1, high 1234h+1, not 1, 1 or 2 xor 3, (0-4)/2, 7 mod 4, 1 shl 4
        dw 1 = 1, 2 lt 1, 1 && 2, five > 3 ? 10 : 20, defined five, defined never, -1 > 0
        db "a\tb\x41\101", 'it''s', '\', "O"+128, $ - start, $ - start
        ld a,(ix-1+2)
        ld a,-1
        ld (iy-128),-2
        ld hl,-300
        ex af,af'       ; it's no string
        jr $
        ld a,[five]
   indented nop
block   ldir
word    dw word
.dotted djnz .dotted
10      nop

twice   macro what, n
        local again
        ld b,n
again:  what
        djnz again
        endm
        twice rlca, 2
        twice nop, five

        macro entry, name, value
at_ ## name db value
        if value = 0
        exitm
        endif
        db 0ffh
        endm
        entry one, 1
        entry none, 0
        dw at_one, at_none

count   defl 0
        rept 3
        db count
count   defl count + 2
        endm
        rept 3, index, 10, 5
        db index
        endm
        irp reg, b, c
        inc reg
        endm

        proc
        local loop
loop    jr loop
        endp
        proc
        local loop
        jr loop
loop    nop
        endp

        if five eq 4
        db 1
        else
        db 2
        endif
        ds 3
        ds 2, 0AAh
        org $ + 4
last    ds 200h - $, 1
        end start
this is never read
