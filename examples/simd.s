# A dot product, four lanes at a time, with the instructions of simd.isa. Its status is the result, 120.
        .globl _start
_start: la a0, left
        la a1, right
        li a2, 2
1:      vld v1, 0(a0)
        vld v2, 0(a1)
        vfmacc.s v0, v1, v2
        addi a0, a0, 16
        addi a1, a1, 16
        addi a2, a2, -1
        bnez a2, 1b

        fmv.w.x ft0, zero
        li a2, 4
2:      addi a2, a2, -1
        vget.w t0, v0, a2
        fmv.w.x ft1, t0
        fadd.s ft0, ft0, ft1
        bnez a2, 2b

        fcvt.w.s a0, ft0
        li a7, 93
        ecall

        .data
left:   .float 1, 2, 3, 4, 5, 6, 7, 8
right:  .float 8, 7, 6, 5, 4, 3, 2, 1
