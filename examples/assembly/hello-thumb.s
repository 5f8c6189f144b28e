@ opwright run --isa armv6m examples/assembly/hello-thumb.s
        .syntax unified
        .word 0x20001000, reset @ The vector table: the stack, and where to start.

        .thumb_func
reset:  movs r0, #4             @ Semihosting prints the text,
        ldr r1, =text
        bkpt 0xAB
        movs r0, #0x18          @ and then ends the run.
        ldr r1, =0x20026
        bkpt 0xAB
        .ltorg

text:   .asciz "Hello from a Cortex-M0!\n"
