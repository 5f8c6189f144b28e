// Prints the letters from A to Z. Constants can only reach D through A.
letter  equ 16
console equ 0x6001
stop    equ 0x6002

        @'A'
        D=A
        @letter
        M=D
next:   @letter
        D=M
        M=M+1
        @console
        M=D
        @'Z'
        D=D-A
        @next
        D;JLT
        @10
        D=A
        @console
        M=D
        @stop
        M=0
