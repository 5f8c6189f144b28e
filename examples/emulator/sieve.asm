; Counts the primes below 8192, many times over, and then their CRC:
;   opwright run --isa z80 examples/emulator/sieve.asm --stats
        ifndef ROUNDS
ROUNDS  equ 2000
        endif
SIZE    equ 8192
FLAGS   equ 4000h

        org 100h
        ld hl, ROUNDS
round:  push hl
        call sieve
        call count
        call crc
        pop hl
        dec hl
        ld a, h
        or l
        jr nz, round
        ld hl, (primes)
        call decimal
        ld de, words
        ld c, 9
        call 5
        ld hl, (sum)
        call decimal
        ld e, 10
        ld c, 2
        jp 5

sieve:  ld hl, FLAGS
        ld de, FLAGS + 1
        ld bc, SIZE - 1
        ld (hl), 1
        ldir
        ld de, 2
next:   ld hl, FLAGS
        add hl, de
        bit 0, (hl)
        jr z, passed
cross:  add hl, de
        ld a, h
        cp (FLAGS + SIZE) / 256
        jr nc, passed
        ld (hl), 0
        jr cross
passed: inc e
        ld a, e
        cp 91
        jr c, next
        ret

count:  ld ix, FLAGS + 2
        ld bc, SIZE - 2
        ld hl, 0
        ld d, h
tally:  ld e, (ix+0)
        add hl, de
        inc ix
        dec bc
        ld a, b
        or c
        jr nz, tally
        ld (primes), hl
        ret

; CRC-16/XMODEM of the first 2048 flags.
crc:    ld de, FLAGS
        ld hl, 0
byte1:  ld a, (de)
        call update
        inc de
        ld a, d
        cp (FLAGS + 2048) / 256
        jr c, byte1
        ld (sum), hl
        ret

update: xor h
        ld h, a
        ld b, 8
bit1:   add hl, hl
        jr nc, clear
        ld a, h
        xor 10h
        ld h, a
        ld a, l
        xor 21h
        ld l, a
clear:  djnz bit1
        ret

; Prints hl: divides it by ten, prints the quotient and then the remainder.
decimal:
        xor a
        ld b, 16
divide: add hl, hl
        rla
        cp 10
        jr c, less
        sub 10
        inc l
less:   djnz divide
        push af
        ld a, h
        or l
        call nz, decimal
        pop af
        add a, '0'
        ld e, a
        ld c, 2
        jp 5

words:  db " primes, CRC $"
primes: dw 0
sum:    dw 0
