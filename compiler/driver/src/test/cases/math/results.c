/* Prints each function's results for special and for random arguments, in one floating type.
   `results COUNT SEED` takes that many random ones. */
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "functions.h"

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define NAME(name) JOIN(name, SUFFIX)
#define DEFINE(real, s) DEFINE_OPERATORS(real, s)
DEFINE(REAL, SUFFIX)

#define LIMIT(name) _Generic((REAL)0, float: FLT_##name, double: DBL_##name, default: LDBL_##name)

static uint32_t state;

static unsigned next(unsigned below) {
  state = state * 1664525 + 1013904223;
  return (state >> 12) % below;
}

static REAL random_real(void) {
  REAL x = 1;
  for (int bits = 12; bits < LIMIT(MANT_DIG) + 12; bits += 12) {
    x += NAME(ldexp)(next(4096), -bits);
  }
  x = next(2) ? x : -x;
  switch (next(8)) {
    case 0: return NAME(ldexp)(x, (int)next(2 * LIMIT(MAX_EXP) + 9) - LIMIT(MAX_EXP) - 10);
    case 1: return 1 + NAME(ldexp)(x, -(int)next(LIMIT(MANT_DIG)));
    case 2: return (int)next(20) - 10 + NAME(ldexp)(x, -(int)next(LIMIT(MANT_DIG)));
    case 3: return NAME(acos)(0) * (int)next(2000);
    case 4: return NAME(ldexp)(x, -(int)next(40));
    default: return NAME(ldexp)(x, (int)next(14) - 4);
  }
}

static void print(const char *name, REAL x, REAL y, REAL result) {
  printf(_Generic(x, long double: "%s %La %La %La %d\n", default: "%s %a %a %a %d\n"), name, x, y, result, errno);
}

int main(int count, char **arguments) {
  const REAL special[] = {0, -0.0, 1, -1, 0.5, -3, INFINITY, -INFINITY, NAN, LIMIT(TRUE_MIN), -2.5, LIMIT(MAX), 2};
  const int specials = sizeof special / sizeof *special, randoms = atoi(arguments[count - 2]);
  state = atoi(arguments[count - 1]);
  printf("%d %d %d\n", LIMIT(MANT_DIG), LIMIT(MIN_EXP), LIMIT(MAX_EXP));

#define ENTRY(name, ulps) {#name, NAME(name)},
  static const struct {
    const char *name;
    REAL (*function)(REAL);
  } unary[] = {UNARY(ENTRY)};
  static const struct {
    const char *name;
    REAL (*function)(REAL, REAL);
  } binary[] = {BINARY(ENTRY)};

  for (size_t f = 0; f < sizeof unary / sizeof *unary; f++) {
    for (int i = 0; i < specials + randoms; i++) {
      REAL x = i < specials ? special[i] : random_real();
      errno = 0;
      print(unary[f].name, x, 0, unary[f].function(x));
    }
  }
  for (size_t f = 0; f < sizeof binary / sizeof *binary; f++) {
    for (int i = -9 * 9; i < randoms; i++) {
      REAL x = i < 0 ? special[~i / 9] : random_real(), y = i < 0 ? special[~i % 9] : random_real();
      errno = 0;
      print(binary[f].name, x, y, binary[f].function(x, y));
    }
  }
}
