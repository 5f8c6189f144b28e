; The pages of labels, and the lists for emulators.
 DEVICE ZXSPECTRUMNEXT
 SLDOPT COMMENT WPMEM, LOG
 struct S
a db 1
b dw 2
 ends
 macro m
 nop
 ld a,1 ; LOG x
 endm
 org $8000
main: nop : ld hl,zed ; WPMEM
.loc ret
 module mo
zz db 1 ; WPMEM foo
.q m
 endmodule
K equ $c005
K2 equ $c005,4
K3 equ 70000
V = 3
zed S
 org $e000,3
Hi nop
 disp $4000
dd nop
 ent
 output "l.bin"
 dw $$K,$$K2,$$K3,$$V,$$dd,$$S.a,$$$dd,$$$$dd,$$$K
 LABELSLIST "l.lbl"
 CSPECTMAP "l.map"
 BPLIST "l.bp" zesarux
 SETBP
 SETBP main
