double: addi sp, sp, -16
        sw a0, 0(sp)
        lw a1, 0(sp)
        add a0, a0, a1
        addi sp, sp, 16
        ret
        .data
value:  .word 21

!test "has a stack and its data"
        lw a0, value
        call double
        assert a0 == 42
        !set x10 = -4
        jal double
        assert a0 == -8
endtest
