        org $8000
sum:    xor a
.next:  add a, (hl)
        inc hl
        djnz .next
        ret
spin:   jr spin
unused: ret
buffer: ds 4

        macro expect value
        assert a == value
        endm

!test "sets <memory> & flags"
        !set [buffer] = 1, "\x02", 253
        !set hl = buffer
        !set b = 3
        call sum
        assert a == 0 && zf && cf
        assert [buffer + 2] == -3
        assert cycles == 17 + 4 + 3 * 26 - 5 + 10
endtest
!test "starts afresh"
        assert [buffer, 4] == 0
endtest
!test "loops"
        !set b = 3
        !set c = 0
loop:   inc c
        assert b + c == 4
        djnz loop
        assert c == 3
endtest
!test "fails twice"
        ld a, 5
        expect 6
        assert a > 4 && hl > 1, "no pointer"
endtest
!test "runs away"
        nop
        call spin
endtest
!test "halts"
        halt
endtest
!test "sets too much"
        !set a = 300
endtest
