; options: isa=offsets.vadl dialect=opwright listing
        org $100
eight   equ 8
back:   br back
        br 1f
        br $+8
1:      br 8
        br eight
        br back - $
again   equ back + 2
        dw again
later   equ again + 2
        br again
        br later
moving  defl back
        br moving
        hop back
        hop ahead
        hop 3
        go back
ahead:  go ahead + 4
