#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

/* Without printf, which a small program may not otherwise need. */
void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  char digits[3 * sizeof line], *number = digits + sizeof digits - 1;
  *number = 0;
  do {
    *--number = '0' + line % 10;
  } while (line /= 10);
  const char *parts[] = {file, ":", number, ": ", function, ": Assertion `", condition, "' failed.\n"};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    fputs(parts[i], stderr);
  }
  abort();
}
