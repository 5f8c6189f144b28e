; z80 --origin 0x100 | --source --dialect pasmo
        org 0x100
        ld de, hello
        ld c, 9
        call 5
        call print
        db "Text after a call", 0
        ld a, (choice)
        add a, a
        ld e, a
        ld d, 0
        ld hl, table
        add hl, de
        ld a, (hl)
        inc hl
        ld h, (hl)
        ld l, a
        jp (hl)
first:  ld (patch + 1), a
patch:  ld b, 0
        djnz first
        jp 0
second: db 0xED, 0x4C           ; another encoding of neg
        db 0xED, 0x70           ; in f, (c)
        jr first
print:  pop hl
next:   ld a, (hl)
        inc hl
        or a
        jr nz, next
        jp (hl)
table:  dw first, second
choice: db 1
hello:  db "Hello, ", 34, "world", 34, 13, 10, "$"
        ds 40, 0xE5
