; Two banks at one address, chosen through port 2.
        region HOME, 0, 0x10, fill=0xFF
        region ONE, 0x10, 0x10, bank=1, fill=0xFF
        region TWO, 0x10, 0x10, bank=2, fill=0xFF

        section HOME
start:  call first
        ld a,bank(second)
        out (2),a
        call second
        out (0),a

        section ONE
first:  ld b,3
        ret

        section TWO
second: ld a,4
        add a,b
        ret
