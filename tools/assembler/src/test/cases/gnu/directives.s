# Expressions, data, macros and conditions, as GNU as reads them.
        .equ A, 5
        B = A * 2 + 1
        .set count, 0
start:  .byte 1 + 2 << 3, 1 | 2 + 3, 6 & 3 * 2, 010, 0b101, 'a', 'b, '\n', -1 >> 60, 7 % 4, !0, ~0
        .byte A == 5, A < 3, A != 5 || B == 11, 1 && 2, 1 + 1 == 2
        .half 0x1234, . - start; .short . - start   /* two statements */
        .word later - start, ., .
        .dword 0x123456789abcdef0, -2
        .ascii "a\tb\101\x41\"\\", "#;"
        .asciz "one", "two"
        .asciz "side " "by" "side", "x"
        .string "größe"
        .float 1.5, -0.1
        .double 2.5e-3
        .uleb128 300
        .sleb128 -200
        .sleb128 64
        .fill 3, 2, 0xABCD
        .skip 3, 7
        .zero 2
        .balign 8, 0xEE
        nop
        .p2align 4

        .macro put value, times=2
        .rept \times
        .byte \value + count
        .set count, count + 1
        .endr
        .endm
        put 10
        put 20, 3
        put times=1, value=30
        put 40 2

        .macro down n
        .if \n > 0
        .byte \n
        down "(\n-1)"
        .elseif B == 11
        .byte 0xFF
        .else
        .error "unreachable"
        .endif
        .endm
        down 3

        .macro entry name, rest:vararg
item_\name\()_\@: .byte \rest
        .ifb \rest
        .exitm
        .endif
        .byte . - item_\name\()_\@
        .endm
        entry a, 1, 2, 3
        entry b
        .balign 4, 0
        .irp r, a0, a1
        addi \r, \r, 1
        .endr
        .irpc d, 1234
        .byte \d
        .endr
        .ifdef A
        .ifnc a, b
        .word 1
        .endif
        .endif

1:      beqz a0, 1f
        j 1b
1:      auipc a0, %pcrel_hi(later + 0x900)
        addi a0, a0, %pcrel_lo(1b)
        lw a1, %pcrel_lo(1b)(a0)
        lui a0, %hi(later + 0x900)
        sw a1, %lo(later + 0x900)(a0)
        bltu a0, a1, later
        call later@plt
        .org 0x1400
later:  ret
        .balign 16
