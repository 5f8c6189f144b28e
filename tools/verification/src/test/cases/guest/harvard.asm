        region data, 16, 16, space = ram
        section data
first:  db 7
second: ds 1
        section .text
        jump 0
!test "has two memories"
        load first
        store second
        assert [second] == 7 && ram[first] == w && rom[0] == $2000
endtest
