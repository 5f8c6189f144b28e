; options: isa=6502
; Report: https://github.com/hlorenzi/customasm/issues/246
; Kind: size depends on a later name; slow or no convergence (the report needed 19 rounds, limit 10)
; Right: 6502 bytes A5 10 D0 03 AD 00 02 60 (shortest form)
 lda small
 bne done
 lda big
done:
 rts
small = $10
big = $200
