# The source of standard.o, by riscv64-unknown-elf-as -march=rv32imc -mabi=ilp32.
	.globl _start
	.weak absent
	.comm shared, 8, 4
_start:	call once
	.balign 8
1:	la a0, value
	lui a1, %tprel_hi(own)
	beqz a0, 1b
	j absent
	.section .text.once, "axG", @progbits, once, comdat
	.globl once
once:	tail _start
	.data
value:	.word shared, once - _start
	.section .tbss, "awT", @nobits
own:	.zero 4
