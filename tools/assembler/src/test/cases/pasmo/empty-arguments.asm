maybe   macro one, two
        if nul two
        db one
        else
        dw two
        endif
        if not nul two
        db 9
        endif
        endm
        maybe 1
        maybe 1, 2
