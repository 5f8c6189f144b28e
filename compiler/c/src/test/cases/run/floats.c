#include "check.h"

_Static_assert((int)2.9 == 2 && (int)-2.9 == -2, "");
static const float tenth = 0.1f, least = 0x1p-149f, tie = 16777217;
static double negative_zero = -0.0, infinite = 1.0 / 0.0;

#define BOTH(type, a, op, b) \
  do { \
    volatile type x = (a), y = (b); \
    static const type folded = (type)(a)op(type)(b); \
    CHECK((type)(x op y) == folded); \
  } while (0)
#define ALL(type, a, b) BOTH(type, a, +, b); BOTH(type, a, -, b); BOTH(type, a, *, b); BOTH(type, a, /, b)

int main(void) {
  ALL(float, 0.1, 3);
  ALL(float, 1e-30, 3e14);
  ALL(double, 1e-300, 7e20);
  ALL(double, 0x1.8p1, -1.0 / 3);
  CHECK(same_bytes(&tenth, &(u32){0x3dcccccd}, 4) && same_bytes(&least, &(u32){1}, 4) && tie == 16777216);
  volatile double nan = __builtin_nan(""), half = 0.5;
  CHECK(nan != nan && !(nan < 1) && !(nan >= 1) && nan && !negative_zero && 1 / negative_zero < 0);
  CHECK(__builtin_isnan(nan) && __builtin_isinf(infinite) && !__builtin_isfinite(nan) && __builtin_isnormal(half));
  CHECK(__builtin_signbit(negative_zero) && __builtin_copysign(half, negative_zero) == -0.5 && __builtin_fabs(-half) == half);
  CHECK(__builtin_fpclassify(0, 1, 2, 3, 4, least) == 3 && __builtin_isunordered(half, nan) && __builtin_islessequal(half, 1));
  volatile u64 top = -1;
  volatile unsigned short word = 65535;
  CHECK((float)top == 0x1p64f && (u64)(0x1p64 * half) == 1ULL << 63 && (double)word == 65535);
  CHECK((unsigned char)(400 * half) == 200 && (u32)(0x1p32 * half) == 0x80000000 && half++ == 0.5 && half == 1.5);
  return 0;
}
