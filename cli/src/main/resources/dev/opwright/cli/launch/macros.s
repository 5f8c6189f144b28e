# What longer sources use: macros that are called often, modifiers, and many pairs of registers.
	.file	"macros.c"
	.option nopic
	.text
	.align	2
	.globl	_start
	.type	_start, @function
.macro copy to, from
	mv	\to, \from
	lui	a5, %hi(table)
	addi	a5, a5, %lo(table)
	lw	\to, 4(a5)
	bnez	\from, 1f
	call	_start
1:	li	\to, 0x12345
.endm
_start:
.irp to, a0, a1, a2, a3, s0, s1, t0, t1
.irp from, a0, a1, a2, a3, s0, s1, t0, t1
	copy	\to, \from
.endr
.endr
.Ldone:	j	.Ldone
	.size	_start, .-_start
	.section	.rodata.str1.4,"aMS",@progbits,1
	.string	"text"
	.data
table:	.word	_start, 2
	.zero	8
