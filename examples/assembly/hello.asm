; A CP/M program: opwright run --isa z80 examples/assembly/hello.asm
BDOS    equ 5
PRINT   equ 9

        org 100h
        ld de, greeting
        ld c, PRINT
        call BDOS
        ret

greeting:
        db "Hello from a Z80!", 13, 10, "$"
