!test "wrong"
        !set 5 = a
        assert [nowhere] == 1
        ld a, missing
endtest
!test "two", "names"
        assert a == 1
endtest
!test "open"
        nop
