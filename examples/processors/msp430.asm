; Prints a string, then stops with the sum of a table as its status. Both are read through @r+.
console equ 0xFF00
stop    equ 0xFF02

        mov   #text, r4
print:  mov.b @r4+, &console    ; steps r4 by one
        cmp.b #0, 0(r4)
        jne   print

        mov   #table, r4
        clr   r5
total:  add   @r4+, r5          ; steps r4 by two
        cmp   #text, r4
        jne   total
        mov   r5, &stop

table:  dw 1000, -400, -600
text:   db "stepping along", 10, 0
