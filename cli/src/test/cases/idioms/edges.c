/* Prints a sum of what each idiom gives for the values at which it could go wrong. */
#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#include "zb.c"

#define KEPT __attribute__((noinline))
KEPT u ror(u a, u n) { return n % 32 ? a >> n % 32 | a << (32 - n % 32) : a; }
KEPT uint64_t rol64(uint64_t a, u n) { return a << (n & 63) | a >> (-n & 63); }
KEPT int clamp(int a) { return a > 255 ? 255 : a < -3 ? -3 : a; }
KEPT u at_most(u a, u b) { return a <= b ? a : b; }
KEPT u unless(u a, u b) { return a == b ? 0 : a + 1; }
KEPT u counts(u a) { return a ? __builtin_clz(a) << 16 | __builtin_ctz(a) << 8 | __builtin_popcount(a) : 0; }
KEPT u ones(uint64_t a, u n) { while (a) a &= a - 1, n++; return n; }
KEPT uint64_t shifts(uint64_t a, u n) { return (a << n % 64) + (a >> n % 64) * 3 + ((int64_t)a >> n % 64) * 5; }
KEPT u divide(u a, u b) { return b ? a / b * 3 + a % b : 0; }
KEPT float floats(float a, float b) { return a < b ? a * b : a + sqrtf(b) + (sqrt(-a) != sqrt(-a) && errno == EDOM); }
KEPT u choose(u a) {
  switch (a % 9) {
    case 0: return a + 1;
    case 1: a *= 3; /* fall through */
    case 2: return a ^ 5;
    case 4: case 7: return 11;
    case 5: return ~a;
    case 8: return a >> 3;
  }
  return a;
}

int main(void) {
  static volatile u edges[] = {0, 1, 2, 31, 32, 33, 63, 255, 256, 0x7FFFFFFF, 0x80000001, 0x12345678, -4, -1};
  u sum = 0;
  for (int i = 0; i < 14 * 14; i++) {
    u a = edges[i / 14], b = edges[i % 14];
    uint64_t wide = (uint64_t)a << 32 | b;
    uint64_t all[] = {f_min(a, b), f_maxu(a, b), f_rol(a, b), f_rori(a), f_rev8(a), f_czero(a, b), f_abs(a), f_cpop(a),
                      ror(a, b), rol64(wide, b), clamp(a), at_most(a, b), unless(a, b), counts(a), ones(wide, b),
                      __builtin_bswap32(a), __builtin_bswap64(wide), shifts(wide, b), divide(a, b), choose(a + b),
                      floats(a & 0xFFFF, b & 0xFFF)};
    for (u at = 0; at < sizeof all / sizeof *all; at++) sum = (sum * 31 + all[at]) * 31 + (all[at] >> 32);
  }
  printf("%08x\n", sum);
}
