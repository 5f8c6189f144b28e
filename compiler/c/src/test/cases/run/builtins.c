#include "check.h"

_Static_assert(__builtin_clzll(1) == 63 && __builtin_ctz(8) == 3 && __builtin_popcountl(7) == 3, "");
_Static_assert(__builtin_ffs(0) == 0 && __builtin_parity(7) == 1 && __builtin_clrsbll(-1) == 63, "");
_Static_assert(__builtin_bswap32(0x01020304) == 0x04030201 && __builtin_strlen("abc") == 3, "");
_Static_assert(__builtin_types_compatible_p(const int, int) && __builtin_constant_p(1 + 2), "");
SAME_TYPE(__builtin_choose_expr(0, 1, 2.0), double);
typedef int byte __attribute__((mode(QI)));

#define OVERFLOWS(op, a, b, type, expected) \
  do { \
    volatile __auto_type x = a; \
    volatile __auto_type y = b; \
    type result; \
    CHECK(__builtin_##op##_overflow(x, y, &result) == expected); \
  } while (0)

int main(void) {
  OVERFLOWS(add, 100, 27, signed char, 0);
  OVERFLOWS(add, 100, 28, signed char, 1);
  OVERFLOWS(add, -1ULL, 1, u64, 1);
  OVERFLOWS(add, -1ULL, -1, u64, 0);
  OVERFLOWS(add, -1ULL, -1, long long, 1);
  OVERFLOWS(sub, 1u, 2u, unsigned, 1);
  OVERFLOWS(sub, 1u, 2u, int, 0);
  OVERFLOWS(sub, -__LONG_LONG_MAX__, 2, long long, 1);
  OVERFLOWS(mul, 1LL << 32, -(1LL << 31), long long, 0);
  OVERFLOWS(mul, 1LL << 32, 1LL << 31, long long, 1);
  OVERFLOWS(mul, 1LL << 32, 1LL << 32, u64, 1);
  OVERFLOWS(mul, -1, 0, unsigned, 0);
  volatile unsigned short word = 0x1234;
  CHECK(__builtin_bswap16(word) == 0x3412 && __builtin_expect(word, 0) == 0x1234 && sizeof(byte) == 1);
  char *room = __builtin_alloca(word & 0xff);
  room[0x33] = 1;
  return room[0x33] - 1;
}
