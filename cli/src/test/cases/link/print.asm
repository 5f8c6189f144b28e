        global print, message, counter
counter equ $12
print:  sta $f001
        rts
message db "hi"
