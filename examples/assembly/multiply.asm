; A routine with its tests: opwright test --isa z80 examples/assembly/multiply.asm
        org 8000h

; hl = h * e
multiply:
        ld d, 0
        ld l, d
        ld b, 8
.bit:   add hl, hl
        jr nc, .next
        add hl, de
.next:  djnz .bit
        ld (product), hl
        ret

product:
        dw 0

!test "multiplies small numbers"
        !set h = 6
        !set e = 7
        call multiply
        assert hl == 42
        assert [product, 2] == 42
endtest

!test "takes under 400 cycles at worst"
        ld h, 255
        ld e, 255
        !set cycles = 0
        call multiply
        assert hl == 255 * 255
        assert cycles < 400
endtest
