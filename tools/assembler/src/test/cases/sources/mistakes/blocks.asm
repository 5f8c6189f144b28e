        module open
        if 1
        phase 5
        struct s
