; options: map
        region rom, $0000, $20, fill = $FF
        region ram, $C000, $100, file = none
        region copied, $C100, $10, load = $20
        region bank1, $8000, $4000, file = "bank1.bin"
        region bank2, $8000, $4000, file = "bank2.bin"
        ld hl, counter
        section ram
counter: ds 2
        section bank1
one:    jp two
        section bank2
        nop
two:    jp one
        section variables, ram
flags:  ds 1
        section copied
fast:   jp fast
        section .text
        ld a, (flags)
        dw __load_copied, __start_copied, __stop_copied
