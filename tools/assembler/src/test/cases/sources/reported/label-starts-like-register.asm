# options: isa=rv32i
# Report: https://github.com/hlorenzi/customasm/issues/205
# Kind: operand matching splits an identifier (register rule r{n} eats the first letter of a label)
# Right: RV32I bytes 6F 00 40 00 93 80 10 00; a name that merely begins like a register is a name
 jal x0,xor_loop
xor_loop:
 addi x1,x1,1
