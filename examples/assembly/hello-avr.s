; opwright run --isa avr examples/assembly/hello-avr.s
        .set UCSR0B, 0xC1
        .set UDR0, 0xC6

        ldi r16, 0x08           ; Turn the transmitter on.
        sts UCSR0B, r16
        ldi r30, lo8(text)
        ldi r31, hi8(text)
next:   lpm r24, Z+
        tst r24
        breq done
        sts UDR0, r24
        rjmp next
done:   cli                     ; This loop ends the run, with r24 as the status.
1:      rjmp 1b

text:   .asciz "Hello from an AVR!\n"
