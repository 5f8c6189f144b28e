        .org $1000
        .globalzp declared
early = $10
        lda early
        lda late
        lda late,x
        lda <late
        lda z:late
        lda declared
        lda (late),y
        stx late,y
late = $20
declared = $30
        lda late
