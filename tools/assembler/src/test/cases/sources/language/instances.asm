; options: dialect=sjasmplus listing
        STRUCT Point
x       BYTE 1
y       BYTE 2
        ENDS
        STRUCT Sprite
name    TEXT 4, { "-" }
at      Point
speed   WORD 3
        ENDS
        Sprite
        Sprite { {"AB"}, {5, 6}, 7 }
        Sprite { , {, 6} 7 }
last    Sprite { {"ABCD"}, 5, 6, 7 }
        ld a,(last.at.y)
        ldi a,(hl)
        ldd (de),a
        ldi (hl),5
        ldi hl,(ix+1)
        ldi (hl),bc
        ldd (iy-2),e
