; What longer sources use: macros that are called often, repetition, conditions and tables.
size	equ 16
	org 8000h
fill	macro address, value
	ld hl, address
	ld (ix+2), value
	ld (hl), value & 15
	call finish
	endm
start:
	rept 40
	fill table + 1, size * 2
	endm
	if size > 8
	jr nz, finish
	endif
finish:	ret
table:	db 1, 2, "text"
	dw start, table
	ds size
