; llvm-mc and `opwright asm` give the same bytes for this.
	.attribute arch, "t16i2p1_s1p0"
	.attribute stack_align, 2
	.narrow
	.note any, "thing"
f:	.cfi_startproc
	inc r1 ! shl r1, 1
	.option push
	.option arch, +g
	inc r1
	.option pop
	inc r1
	clr r2
	.more
	clr r2
	bne .+2
	jmp .
	call f@plt
	.cfi_endproc
	.cell 0x1234, .
	.dword 5
