        include "library.inc"
start:  jp strat
        load b, missing
        ld a, sp
        jr .nowhere
start:  nop
        if later
        endif
        ds later
later = 1
a1      equ b1 + 1
b1      equ a1
        db 1 / (later - 1)
        keep nothing
        module inner
        call absent
        endmodule
