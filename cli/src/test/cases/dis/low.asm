; z80 | --source
_start: ld hl, (first)
        ld de, buffer
        ld bc, 3
        ldir
        ld hl, buffer
        ld b, 3
next:   ld a, (hl)
        out (1), a
        inc hl
        djnz next
        ld hl, done
        jp (hl)
done:   di
        halt
        section .rodata
text:   db "Hi", 10
        section .data
first:  dw text
        section .bss
        align 4
buffer: ds 3
