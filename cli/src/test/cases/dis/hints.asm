; z80 --origin 0x8000 | --source --symbols src/test/cases/dis/hints.sym --entry hidden --data 0x8006+2
        org 0x8000
        ld a, (0x5C78)
        call 0x800B
        db 0x3E, 0x01           ; the routine's arguments
        ret
        xor a
        ret
        ld (0x5C78), a
        ret
