@ The ways to write an instruction that a disassembler does not print.
	.thumb
	.global start
	.thumb_func
start:	mov r0, #1
	mov r0, r1
	mov r0, r8
	mov r9, pc
	add r0, r1
	add r0, #200
	add r0, r1, #7
	add r0, r0, #7
	add r0, r1, r2
	add r0, r8
	add r0, sp, #8
	sub r3, r4
	sub r3, #-4
	lsl r0, r1, #3
	lsr r0, r1
	and r2, r3
	neg r2, r3
	mvn r2, r3
	mul r2, r3
	.syntax unified
	push {r4-r7, lr}
	pop {r5, r4}
	POP { R0 - R2 , r7, r15 }
	ldm r1, {r0-r2}
	stm r1!, {r2, r0}
	ldr r0, =0x12345678
	ldr r1, =start
	ldr r2, =0x12345678
	ldr r3, =data + 4
	ldr r4, =1
	ldr r5, =-1
	.ltorg
	ldr r1, [pc, #8]
	ldr r1, [r2]
	str r1, [sp]
	ldrh r1, [r2, 2]
	b.n .
	bhs 1f
	blo.n 1f
1:	bal start
	bl start
	movs r0, 1
	mov r0, r1
	mov ip, r13
	cpy a1, v8
	adds r0, r0, #1
	adds r0, r1, #1
	adds r0, r1
	adds r0, #-1
	subs r0, r1, #-7
	add r0, r1
	add r0, r0, r1
	add r0, sp, r0
	add sp, sp, #8
	add sp, #-8
	add sp, r1
	sub sp, #508
	lsls r0, #2
	lsls r0, r1, #0
	lsrs r0, r1, #0
	asrs r0, #32
	asrs r0, r0, r1
	ands r0, r1, r0
	muls r0, r1, r0
	muls r0, r0, r1
	rsbs r0, r1, #0
	cmp r8, r0
	adr r0, data
	ldr r0, data
	mrs r0, primask
	mrs r1, apsr
	mrs r2, xpsr
	mrs r3, ipsr
	msr apsr_nzcvq, r0
	msr psp, r1
	msr control, r2
	dmb
	dsb sy
	isb
	svc #1
	bkpt
	bkpt #0xab
	nop
	.inst 0xdeff
	ldr r6, =other
	.align 2
data:	.word start, other, start + 2, data
	.type other, %function
other:	bx lr
	.section .text.ends,"ax"
	.align 4
	nop
	.inst 0xdeff
	.inst 0xde01
	.section .text.ends2,"ax"
	nop
	.text
	.syntax unified
	.balign 2
count	.req r4
Base .req r1
again .req count
	movs count, #1
	ldr COUNT, [base, again]
	push {Base, count-r6, lr}
count:	b count
	ldr count, =count
	.unreq count
count .req r2
	movs count, #1
