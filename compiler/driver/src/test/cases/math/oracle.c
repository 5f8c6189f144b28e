/* Reads what results.c prints, and prints each line with which glibc's binary128 functions disagree,
   and then the number of lines. For binary128 itself, glibc's own error is allowed for. */
#define _GNU_SOURCE
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "functions.h"

typedef _Float128 quad;
DEFINE_OPERATORS(quad, f128)

int main(void) {
  int digits, least, most, error, lines = 0;
  char name[20], first[60], second[60], third[60];
  if (scanf("%d %d %d", &digits, &least, &most) != 3) {
    return 1;
  }
  for (; scanf("%19s %59s %59s %59s %d", name, first, second, third, &error) == 5; lines++) {
    quad x = strtof128(first, NULL), y = strtof128(second, NULL), given = strtof128(third, NULL), exact = 0;
    double allowed = -1;
    errno = 0;
#define TRY(function, ulps, ...) \
  if (!strcmp(name, #function)) exact = function##f128(__VA_ARGS__), allowed = ulps;
#define TRY_UNARY(function, ulps) TRY(function, ulps, x)
#define TRY_BINARY(function, ulps) TRY(function, ulps, x, y)
    UNARY(TRY_UNARY)
    BINARY(TRY_BINARY)
    int expected = errno, power;
    if (digits == 113) {
      allowed = allowed == 1 ? 6 : 0;
    } else if (fabsf128(exact) >= ldexpf128(1 - ldexpf128(1, -digits - 1), most)) {
      expected = isinf(exact) ? expected : ERANGE;
      exact = copysignf128(INFINITY, exact);
    }
    frexpf128(exact, &power);
    quad ulps = ldexpf128(fabsf128(given - exact), digits - (power < least || !exact ? least : power));
    int agrees = isnan(exact) ? isnan(given) : (given == exact || ulps <= allowed) && !signbit(given) == !signbit(exact);
    /* C leaves open whether an underflow sets errno, and operators never do. */
    int is_function = !strstr("add multiply_add divide logb", name);
    if (!agrees || (is_function && error != expected && (fabsf128(given) >= ldexpf128(1, least - 1) || isnan(given)))) {
      printf("%s %s %s gives %s and errno %d: %g ulps, errno %d\n", name, first, second, third, error, (double)ulps, expected);
    }
  }
  printf("%d\n", lines);
}
