# Writes `lines` lines of Z80 source that is all data: bytes, addresses, strings and constants.
function number(limit) { return int(rand() * limit) }
BEGIN {
  srand(1)
  tables = int(lines / 5)
  for (n = 0; n < tables; n++) {
    if (n % 1000 == 0) print "\torg 0"
    print "K" n "\tequ " number(200)
    printf "T%d:\tdb $%02x,$%02x,$%02x,$%02x\n", n, number(256), number(256), number(256), number(256)
    print "\tdw T" number(tables) ",T" n "+2"
    print "\tdb K" n "+1," number(256) "," number(256)
    print "\tdb \"message " n "\",0"
  }
}
