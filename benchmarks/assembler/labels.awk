# Writes `lines` lines of RISC-V source with no `call` and no `li`. Of every eight lines, three define
# a label or have one as their operand.
function pick(list,  items) { return items[1 + int(rand() * split(list, items, " "))] }
function number(limit) { return int(rand() * limit) }
function reg() { return pick("ra sp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 t3 t4") }
function near(n, most) { n += number(2 * most + 1) - most; return "l" (n < 0 ? 0 : n < blocks ? n : blocks - 1) }
BEGIN {
  srand(1)
  blocks = int(lines / 8)
  for (n = 0; n < blocks; n++) {
    print "l" n ":\taddi " reg() ", " reg() ", " number(4096) - 2048
    print "\t" pick("lw lh lbu") " " reg() ", " 4 * number(256) "(" reg() ")"
    print "\t" pick("add sub xor or and") " " reg() ", " reg() ", " reg()
    print "\t" pick("beq bne blt bgeu") " " reg() ", " reg() ", " near(n, 4)
    print "\t" pick("slli srli srai") " " reg() ", " reg() ", " 1 + number(31)
    print "\t" pick("sw sb") " " reg() ", " 4 * number(256) "(" reg() ")"
    print "\t" pick("mul sltu sll") " " reg() ", " reg() ", " reg()
    print "\tjal " pick("ra zero") ", " near(n, 1000)
  }
}
