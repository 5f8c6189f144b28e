; A TR-DOS disk.
 DEVICE ZXSPECTRUM48
 ORG $8000
 ds 300, 7
 EMPTYTRD "a.trd", "label"
 SAVETRD "a.trd", "boot.B", $8000, 254, 10
 SAVETRD "a.trd", "plain.B", $8000, 20
 SAVETRD "a.trd", "vars.B", $8000, 20, 1, 15
 SAVETRD "a.trd", "code.C", $8000, $1100
 SAVETRD "a.trd", "text.txt", $8001, 5
 SAVETRD "a.trd", "text.md", $8001, 5
