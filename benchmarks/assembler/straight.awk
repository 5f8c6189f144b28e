# Writes `lines` lines of RISC-V source with no label at all, and hardly two lines alike.
function pick(list,  items) { return items[1 + int(rand() * split(list, items, " "))] }
function number(limit) { return int(rand() * limit) }
function reg() { return "x" 1 + number(31) }
BEGIN {
  srand(1)
  for (n = 0; n < lines; n++) {
    kind = number(4)
    if (kind == 0) print "\t" pick("add sub xor or and sltu mul") " " reg() ", " reg() ", " reg()
    else if (kind == 1) print "\t" pick("addi xori andi slti") " " reg() ", " reg() ", " number(4096) - 2048
    else if (kind == 2) print "\t" pick("lw sw lbu sh") " " reg() ", " number(2048) "(" reg() ")"
    else printf "\tlui %s, 0x%x\n", reg(), number(1048576)
  }
}
