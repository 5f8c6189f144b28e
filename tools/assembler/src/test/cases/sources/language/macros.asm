; options: listing
#define SCREEN $4000
#define CLEAR xor a
        MACRO wait rounds, step=nop
        ld b, rounds
.again  step
        djnz .again
        ENDM
        macro leave_if condition, target
        jr condition, target
        end
main:   wait 2
        wait 3, CLEAR
        leave_if z, .done
.done   ld (SCREEN), a
n = 0
        rept 2
        db n
n = n + 5
        endr
        rept 2, i : db i : endr
#ifdef SCREEN
        IF n = 10
        db 1
        ELSE
        db 2
        ENDIF
#endif
        ifndef nothing : db 3 : endif
        !message "n is ", n
!opt z80n on
        nextreg 7, 3
        push $1234
