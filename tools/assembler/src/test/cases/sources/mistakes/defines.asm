        defarray list 1, 2
        db list[2]
        db list[0
        defarray loop loop[0]
        db loop[0]
#define f(x) x
        db f(1, 2)
#define g(x
        dg ..##
        jr -
        nextreg 1, 2
        while 1
        endw
        .text 1
