# options: isa=rv32i
.section .text.init
_start: j main
.text
main: ret
