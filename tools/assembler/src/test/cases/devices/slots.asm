; Slots, wrapping, reading memory, and outputs that are edited.
 ASSERT $$ == 1
 DEFDEVICE SMALL, $2000, 6, 1, 0
 DEVICE SMALL
 MMU $E000 n, 2, $FFFE
 dw later, $$later
 ds $2000, 7
later: db $$
 SLOT 3 : PAGE $$later
 ORG $6000
 OUTPUT "edited.bin"
 db {b $6002}, {b $6001}
first: dw last
sum = 0
 DUP 4, i
sum = sum + {b $6000 + i}
 EDUP
 dw sum, {first}
 FPOS -1
 db 9, 10
 FPOS 1
 db 11
 SIZE 12
 OUTEND
 IF last > first
 EMPTYTAP "block.tap"
 TAPOUT "block.tap", 3
 HEXOUT "block.hex"
 db "tape"
 TAPEND
 HEXEND first
 ENDIF
 OUTPUT "edited" .. '.bin', a
last: db 1
 SAVEDEV "pages.bin", 2, $1FFE, $2006
