# Prints a line three times. The instruction after the branch runs whether it is taken or not.
        .globl _start
_start: li    $s0, 3
again:  li    $a0, 1
        la    $a1, text
        li    $a2, 11
        li    $v0, 4004         # write
        syscall
        addiu $s0, $s0, -1
        bgtz  $s0, again
        move  $a0, $zero        # the delay slot
        li    $v0, 4001         # exit
        syscall

        .data
text:   .ascii "big-endian\n"
