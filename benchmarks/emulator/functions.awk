# Writes a C program of 2,000 small functions, which it calls in turn through a table, so many times
# as its argument says.
BEGIN {
  srand(1)
  print "#include <stdio.h>\n#include <stdlib.h>\nunsigned table[256];"
  for (n = 0; n < 2000; n++) {
    printf "unsigned f%d(unsigned x) {\n  x = x * %d + %d;\n", n, 2 * int(rand() * 999) + 1, rand() * 2000
    printf "  if (x & %d) x ^= table[x >> %d & 255];\n", 2 ^ int(8 + rand() * 12), 1 + rand() * 19
    printf "  else table[x & 255] += %d;\n  return x ^ x >> %d;\n}\n", rand() * 2000, 3 + rand() * 10
    all = all "f" n ", "
  }
  print "unsigned (*all[])(unsigned) = {" all "};"
  print "int main(int argc, char **argv) {\n  unsigned x = 1;"
  print "  for (int rounds = atoi(argv[1]); rounds > 0; rounds--)"
  print "    for (int n = 0; n < 2000; n++) x = all[n](x);\n  printf(\"%u\\n\", x);\n}"
}
