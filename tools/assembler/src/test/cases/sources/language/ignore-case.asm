; options: ignore-case
Start:  LD HL, START
        Macro Twice What
        what
        WHAT
        EndM
        twice NOP
