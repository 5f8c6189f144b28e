; options: listing unused
        global start
SIZE = 4
count   defl 1
start   ld b, SIZE
.loop   djnz .loop
        jr other.loop
other:  jr .loop
.loop:  jr 1f
1:      jr 1b
        db count
count   defl count + 1
        db count
end:    db end - start
block   ld a, (block)
sub:    call sub
idle:   phase $C000
copied: jp copied
        dephase
        assert $ - start == 24, "the size has changed"
