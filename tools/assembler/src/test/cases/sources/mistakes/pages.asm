; options: dialect=sjasmplus
        org $C000, 7
        db $$
        db {b $C000}
        opt --reversepop
        struct Pair
one     byte
        ends
        Pair = 5
        Pair { 1,
