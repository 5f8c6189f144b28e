# Writes `lines` lines of Z80 source: pages of short routines, with labels and forward references.
function pick(list,  items) { return items[1 + int(rand() * split(list, items, " "))] }
function number(limit) { return int(rand() * limit) }
BEGIN {
  srand(1)
  routines = int(lines / 10)
  for (n = 0; n < routines; n++) {
    first = n % 2000 == 0
    if (first) print "\torg 0"
    print "L" n ":\tld " pick("a b c d e h l") "," number(256)
    for (i = first; i < 7; i++) {
      kind = number(10)
      if (kind < 3) print "\tld " pick("a b c d e h l") "," pick("a b c d e h l (hl)")
      else if (kind < 5) print "\t" pick("add adc sbc") " a," pick("a b c d e h l") "\t; a comment"
      else if (kind < 6) print "\tld (" pick("ix iy") "+" number(128) ")," pick("a b c")
      else if (kind < 7) print "\tld " pick("hl de bc") ",L" number(routines) "+" number(4)
      else if (kind < 8) print "\t" pick("push pop inc dec") " " pick("hl de bc")
      else if (kind < 9) print "\t" pick("bit set res") " " number(8) "," pick("a b c (hl)")
      else print "\tdb " number(256) "," number(256)
    }
    print "\tjr " pick("z nz c nc") ",L" (n % 2000 == 1999 || n + 1 == routines ? n : n + 1)
    print "\t" pick("call jp") " L" number(routines)
  }
}
