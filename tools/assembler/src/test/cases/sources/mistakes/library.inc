        macro load register, value
        ld register, value + 1
        endm
        jp unknown
