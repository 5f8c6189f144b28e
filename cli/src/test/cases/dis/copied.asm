; z80 | --source
        region rom, $1000, $20, sections = ".text"
        region ram, $C000, $2000, load = $1020, sections = ".data"
_start: ld hl, __load_data
        ld de, text
        ld bc, 6
        ldir
        ld hl, text
next:   ld a, (hl)
        out (1), a
        inc hl
        cp 10
        jr nz, next
        di
        halt
        ds $1020 - $, 0
        section .data
text:   db "Hello", 10
