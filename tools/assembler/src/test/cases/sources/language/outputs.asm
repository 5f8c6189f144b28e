; options: dialect=sjasmplus
        OUTPUT "program.bin"
        ORG #1000
        RELOCATE_START
start   dw relocate_count
        ld hl,finish
        ld bc,finish-start
        jr start
alias   equ start+1
        ld (alias),a
        call 5
finish  RELOCATE_END
        ORG #2000
        RELOCATE_TABLE #1000
        OUTEND
        SAVEBIN "head.bin", start, 4
