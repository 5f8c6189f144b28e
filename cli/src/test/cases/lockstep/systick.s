@ Sleeps through three ticks, and reads the timer after each.
        .syntax unified
        .text
        .word 0x20001000, _start + 1
        .space 13 * 4
        .word tick + 1
        .globl _start
_start: ldr r0, =0xE000E010
        movs r1, #200
        str r1, [r0, #4]
        movs r1, #3
        str r1, [r0]
        movs r4, #0
sleep:  wfi
        ldr r2, [r0, #8]
        cmp r4, #3
        blt sleep
        ldr r0, =0x40000004
        movs r1, #0
        str r1, [r0]
tick:   adds r4, #1
        bx lr
