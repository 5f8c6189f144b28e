; options: listing
        org $8000
        db 12, $1F, 0x1F, 01Fh, 1Fh, #1F, %101, 0b101, 101b, 17q, 1_000 / 10, 'a', "b" + 128
        dw $, ASMPC, -2, 1 << 2 + 1
        .byte <$1234, >$1234, low 1234h, high 1234h + 1, 7 mod 4, 1 ? 2 : 3
        dh "12FF", "00 01"
        dz "ab", "c"
        db "£©↑\n", 'it''s'
        ds 2
        block 3, $AA
        align 8
picture incbin "three.bin"
        binary "three.bin", 1, 1
        db sizeof(picture), SIZEOF(table)
table:  dw 1, 2, 3
        nop : ret : ld a, ':' ; three statements
        ds $8060 - $, $FF
