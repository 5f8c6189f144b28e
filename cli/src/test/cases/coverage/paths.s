        ld 0
        sign
        range
        ld 0x85
        sign
        sign
        bits
        ld 1
        bits
        halt

!test "a positive number"
        ld 1
        sign
endtest
