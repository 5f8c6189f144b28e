; options: listing
        STRUCT Point
            x.b
            y.w
        ENDS
        struct Sprite
at      Point
frames  db 7
name    ds 2, '?'
        end
        ENUM Colour 1, 2
            red
            green, blue = 9
            data
        ENDE
origin: Point 1, $0302
hero    Sprite {4, 5}
        ld a, (ix + Sprite.frames)
        ld hl, hero.at.y
        db SIZEOF(Point), Sprite, Colour.red, Colour.green, Colour.blue, Colour.data
