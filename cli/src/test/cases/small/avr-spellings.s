; The ways to write an instruction that a disassembler does not print.
zero = 1
start:	clr zero $ tst r2
	lsl r31
	rol 17
	ser r16
	sbr r17, 0x81
	cbr r18, 0x81
	bset 7
	bclr 0
	brbs 3, start
	brbc 6, .+2
	brlo .
	brsh 1f
1:	ldd r0, Y+0
	std z + 63, R9
	ldi r16, -1
	ldi r16, 'a'
	ldi r30, lo8(gs(end))
	ldi r31, hi8(gs(end))
	subi r30, lo8(-(end))
	sbci r31, hi8(-(end + 2))
	subi r30, lo8(-(gs(end)))
	ldi r16, pm_lo8(end)
	ldi r16, pm_hi8(end)
	ldi r16, hlo8(end)
	ldi r16, hhi8(0x12345678)
	lds r1, end + 1
	adiw 24, 63
	rcall .
	rjmp .-2
	call end
	.word gs(end), pm(start), end
	.byte lo8(end), hi8(end)
	.space 600
end:	ret
