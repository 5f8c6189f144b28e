# Writes `lines` lines of RISC-V source: short routines, with forward references, `call` and `li`.
function pick(list,  items) { return items[1 + int(rand() * split(list, items, " "))] }
function number(limit) { return int(rand() * limit) }
function reg() { return pick("ra sp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 t3 t4") }
function ahead(n, most) { n += 1 + number(most); return "L" (n < routines ? n : routines - 1) }
BEGIN {
  srand(1)
  routines = int(lines / 10)
  for (n = 0; n < routines; n++) {
    print "L" n ":\taddi " reg() ", " reg() ", " number(4096) - 2048
    for (i = 0; i < 7; i++) {
      kind = number(10)
      if (kind < 4) print "\t" pick("add sub xor or and sltu mul") " " reg() ", " reg() ", " reg()
      else if (kind < 7) print "\t" pick("lw sw lbu") " " reg() ", " 4 * number(64) "(" reg() ")"
      else if (kind < 8) print "\tli " reg() ", " number(8192)
      else if (kind < 9) print "\tmv " reg() ", " reg() "\t# a comment"
      else print "\t" pick("slli srli") " " reg() ", " reg() ", " 1 + number(31)
    }
    print "\t" pick("beq bne blt") " " reg() ", " reg() ", " ahead(n, 20)
    print "\t" pick("j jal call") " " ahead(n, 2000)
  }
}
