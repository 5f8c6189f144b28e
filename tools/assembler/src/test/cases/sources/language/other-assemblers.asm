; options: listing
* A comment in the first column
        .z80
        cpu z80
        aseg
        title Habits of other assemblers
#define PAIR(upper, lower) ((upper) << 8 | (lower))
#define TWICE(x) PAIR(x, x)
        dw TWICE(1 + 2), PAIR(')', 0)
count   set 5
count:  set count + 1
again   set count,a
        dc.b count
        dc.w block
        ds.b 1
block
-       djnz -
--      jr +
        jr ++
+       jr --
++:     jr -
        sli (hl) : sli (iy-1) : sl1 (ix+2),b
