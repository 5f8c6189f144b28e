        nop
        macro never
        nop
