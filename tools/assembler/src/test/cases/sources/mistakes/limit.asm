#pragma maxcodesize 3
        ld a, 1
        ld b, 2
        org $10
size:   ds 5 - ($ - size) - 9
