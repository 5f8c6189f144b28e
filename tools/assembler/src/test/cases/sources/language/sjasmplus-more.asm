; options: dialect=sjasmplus listing
        DEVICE ZXSPECTRUM48
        ORG #8000
        DEFARRAY names b, c, <(hl)>
        DEFARRAY+ names <15 !>!> 1>
        DEFARRAY order 3, 0
at = 0
        DUP names[#]
        ld a,names[at]
at = at + 1
        EDUP
        ld a,names[order[0]]
count+1: ld b,0
        ld (count),a
        .(1 + 1) srl c
        ld a,1 ,, b,2
        jp nz,end ,, z,size
        db "ab"Z, "cd"C
        abyte 2 "ab", 255
        abytec -1 "bc", 3
        abytez 1 "a"
        dg ..##..## #------#
        /* one /* two */ still one */
        MACRO counted
@.uses = main.uses + 1
        db main.uses
        ENDM
main
.uses = 0
        counted
        counted
size    ret
EndTest
end
        dw EndTest
