        DEVICE ZXSPECTRUM128
        SLDOPT COMMENT WPMEM
        MACRO load value
        ld a,value
        ENDM
        ORG $8000
start:  load $$far
.port:  ld bc,$7FFD     ; WPMEM
        out (c),a
        call far
        out (0),a
        ORG $C000, 1
        MODULE other
near:   ld a,1
        ret
        ENDMODULE
        ORG $C000, 3
far:    ld a,30
        ret
size    EQU $ - far
        END start
