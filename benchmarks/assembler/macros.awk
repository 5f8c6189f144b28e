# Writes Z80 source that expands to `lines` lines: each is a label and a call of a three-line macro.
BEGIN {
  calls = int(lines / 4)
  print "step\tmacro count, target\n\tld b,count\n\tdjnz $\n\tjp target\n\tendm"
  for (n = 0; n < calls; n++) {
    if (n % 5000 == 0) print "\torg 0"
    print "L" n ":\tstep " n % 256 ",L" (n + 1) % calls
  }
}
