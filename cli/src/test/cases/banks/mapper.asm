; A mapper that listens to writes into ROM, and RAM in banks.
        region HOME, 0, 0x4000
        region ONE, 0x4000, 0x4000, bank=1
        region TWO, 0x4000, 0x4000, bank=2

        section HOME
; Calls the routine at hl in bank a.
far:    ld (0x1000),a
        jp (hl)

        section ONE
one:    ld a,1
        ret

        section TWO
two:    ld a,2
        ret
alias   equ two + 2

!test "each bank has its own code"
        ld b,200
again:  ld a,bank(alias)
        ld hl,two
        call far
        assert a == 2
        ld a,bank(one)
        call far
        assert a == 1
        djnz again
endtest

!test "a bank of RAM keeps its bytes"
        ld hl,0xE000
        ld (hl),7
        ld a,0x31
        out (5),a
        assert [hl] == 0
        ld a,0x01
        out (5),a
        assert [hl] == 7
endtest
