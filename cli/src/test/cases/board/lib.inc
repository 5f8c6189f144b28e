# hex prints a register's low 32 bits on a line, and quit gives the test finisher a command.
.macro hex r
        mv t4, \r; li t3, 28; li t6, 0x10000000
9:      srl t5, t4, t3; andi t5, t5, 15; addi t5, t5, '0'; li t2, '9'; ble t5, t2, 8f; addi t5, t5, 39
8:      sb t5, 0(t6); addi t3, t3, -4; bgez t3, 9b
        li t5, 10; sb t5, 0(t6)
.endm
.macro quit command=0x5555
        li t6, 0x100000; li t5, \command; sw t5, 0(t6)
7:      j 7b
.endm
        .option norvc
        .globl _start
_start:
