; options: dialect=sjasmplus
        org $C000, 7
        db $$
        db {b $C000}
        opt --i8080
        struct Pair
one     byte
        ends
        Pair = 5
        Pair { 1,
