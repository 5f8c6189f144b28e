one     equ 1
        ex hl,(sp)
        ex iy,(sp)
        if defined one && not defined two
        .dsb 2, 9
        endif
        .asc "x"
        textarea $100
        dw $
        endt
