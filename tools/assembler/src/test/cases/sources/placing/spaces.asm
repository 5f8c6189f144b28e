// options: isa=hack listing map
        region variables, 16, 100, space = ram, file = none
        section variables
i:      ds 1
sum:    ds 1
        section .text
loop:   @sum
D=M;JGT
        M=D+1   // a comment
        @loop
        0;JMP
