        ld r1, =1000
        st r1, 0xFF10   ; The timer counts in r3.
        idle
        idle
        ldi r2, 7
        st r2, 0xFF21   ; This is r1.
        clr r0
        skz r0
        jmp 0
        rept 70         ; The pool must come within these.
        nop
        endr
        sum r3/r1-r2
        st r0, 0xFF01
