        lod a, b
        ld (hl), (hl)
        ld a, 1 +
        ld a, 12z
        push
        db "open
        db 1 2
        rst 1
        im 3
        ld a, (ix + 200)
        .bite 1
        db 256, -129
        endif
        load 1
        macro two a, b
        endm
        two 1
        include "absent.inc"
        .encoding ed4c nop
        !opt fast
        .error "stop"
        assert 1 + 1 == 3
        db "é"
