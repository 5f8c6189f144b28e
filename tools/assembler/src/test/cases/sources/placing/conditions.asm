// options: isa=rotated listing
top:    mov r1, #0x3F0
        beq top
        b far
        bne far
        r0 = [r1]; next
        .encoding 1101 mov r1, #0x40000000
        .word far
        org 0x1000
far:    b far
