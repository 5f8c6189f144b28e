.setcpu "65C02"
 adc #$12
 adc $12
 adc $12,x
 adc $12,y
 adc $1234
 adc $1234,x
 adc $1234,y
 adc ($12,x)
 adc ($12),y
 adc ($12)
 and #$12
 and $12
 and $12,x
 and $12,y
 and $1234
 and $1234,x
 and $1234,y
 and ($12,x)
 and ($12),y
 and ($12)
 asl 
 asl a
 asl $12
 asl $12,x
 asl $1234
 asl $1234,x
 bit #$12
 bit $12
 bit $12,x
 bit $1234
 bit $1234,x
 bra *+5
 bra *+5
 bra *+5
 bra *+5
 bra *+5
 bra *+5
 bra *+5
 bra *+5
 bra *+5
 bra *+5
 bra *+5
 bra *+5
 bra *+5
 bra *+5
 cmp #$12
 cmp $12
 cmp $12,x
 cmp $12,y
 cmp $1234
 cmp $1234,x
 cmp $1234,y
 cmp ($12,x)
 cmp ($12),y
 cmp ($12)
 dec 
 dec a
 dec $12
 dec $12,x
 dec $1234
 dec $1234,x
 dea 
 eor #$12
 eor $12
 eor $12,x
 eor $12,y
 eor $1234
 eor $1234,x
 eor $1234,y
 eor ($12,x)
 eor ($12),y
 eor ($12)
 inc 
 inc a
 inc $12
 inc $12,x
 inc $1234
 inc $1234,x
 ina 
 jmp $12
 jmp $1234
 jmp ($12,x)
 jmp ($12)
 jmp ($1234)
 jmp ($1234,x)
 lda #$12
 lda $12
 lda $12,x
 lda $12,y
 lda $1234
 lda $1234,x
 lda $1234,y
 lda ($12,x)
 lda ($12),y
 lda ($12)
 lsr 
 lsr a
 lsr $12
 lsr $12,x
 lsr $1234
 lsr $1234,x
 ora #$12
 ora $12
 ora $12,x
 ora $12,y
 ora $1234
 ora $1234,x
 ora $1234,y
 ora ($12,x)
 ora ($12),y
 ora ($12)
 phx 
 phy 
 plx 
 ply 
 rol 
 rol a
 rol $12
 rol $12,x
 rol $1234
 rol $1234,x
 ror 
 ror a
 ror $12
 ror $12,x
 ror $1234
 ror $1234,x
 sbc #$12
 sbc $12
 sbc $12,x
 sbc $12,y
 sbc $1234
 sbc $1234,x
 sbc $1234,y
 sbc ($12,x)
 sbc ($12),y
 sbc ($12)
 sta $12
 sta $12,x
 sta $12,y
 sta $1234
 sta $1234,x
 sta $1234,y
 sta ($12,x)
 sta ($12),y
 sta ($12)
 stz $12
 stz $12,x
 stz $1234
 stz $1234,x
 trb $12
 trb $1234
 tsb $12
 tsb $1234
 rmb0 $12
 smb7 $12
 nop 
l: bbr3 $12,l
 bbs5 $12,l
.pushcpu
.setcpu "6502"
.ifp02
 .byte 7
.endif
.popcpu
.ifpc02
 stz 1
.endif
