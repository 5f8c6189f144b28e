; options: isa=twelve listing
        org 0x80
start:  tad value
        jd start
value:  dw 0xABC, value
        db "A"
        ds 2, 7
        .4byte 0x123456
