!test "wrong"
        !set 5 = a
        assert [nowhere] == 1
        ld a, missing
endtest
!test "open"
        nop
