; options: dialect=sjasmplus listing
        struct Point
x       byte 1
        align 4, $EE
y       word 2
pad     ds 8 - Point.pad, $DD
        ends
        org $8000
origin  Point = $5B00
cursor  Point = free
        dw origin, origin.y, cursor.pad
corner  Point {         ; The values may take several lines.
            3,

            4           ; Its comma may be left out.
        }
        disp free
        ld a,(corner.y)
        ent
        if low $ == $11
        rl bc
        srl de
        endif
free:
