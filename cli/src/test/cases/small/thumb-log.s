@ The frame of a random program. It ends with Linux's calls `write` and `exit`.
	.syntax unified
	.thumb
	.global _start
	.thumb_func
_start:	ldr r0, =stack
	mov sp, r0
	movs r0, #0
	msr apsr_nzcvq, r0
	.irp r, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr
	mov \r, r0
	.endr
@ The blocks
	ldr r1, =buffer
	ldr r2, =next
	ldr r2, [r2]
	subs r2, r2, r1
	movs r0, #1
	movs r7, #4
	svc #0
	movs r0, #0
	movs r7, #1
	svc #0

@ Appends r0 to r12 and the flags to the log, and changes none of them.
	.thumb_func
log:	push {r0-r7}
	ldr r0, next_address
	ldr r0, [r0]
	stmia r0!, {r1-r7}
	ldr r1, [sp]
	mov r2, r8
	mov r3, r9
	mov r4, r10
	mov r5, r11
	mov r6, r12
	mrs r7, apsr
	lsrs r7, #28
	lsls r7, #28
	stmia r0!, {r1-r7}
	ldr r1, next_address
	str r0, [r1]
	msr apsr_nzcvq, r7
	pop {r0-r7}
	bx lr
	.align 2
next_address:
	.word next

	.data
	.align 3
	.space 256
stack:
next:	.word entries
buffer:	.rept 64
	.word 0x89ABCDEF * (. - buffer) & 0xFFFFFFFF
	.endr
entries: .space 40000
