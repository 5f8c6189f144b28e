; options: isa=notations listing
P equ 4
top: mov a,@r1
 mov a,#P+1
 mov a,#'x'
 mov a,#-1
 mov a,P
 movc a,@A + DPTR
 anl c,/P
 lda ,x+
 lda ,X++
 lda ,-x
 lda -P,x
 lda [top]
 ldr r1,[r2,#P*2]!
 lw $t0,-4($sp)
 lw $1,P($2)
 lw $t0,$10($sp)
 ld [I],VA
 r1 = r2 + r3
r1 = P + 1
l2: r1=r2+r3
 ld r1,Y+P
 ld r1,Y+
 b.eq top
 move.w #$1234,-(r7)
 if (r1) goto top
 setb 5.3
 setb P.3
 out 5
 end
*r1 = 5
+
x: set 5
 push {r1}
 title 3
 dw top
 setb P
 setb (P+1).7
 clr $1234.w
 clr top.w
