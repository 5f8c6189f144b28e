/* What compiled code calls by gcc's names: for the built-ins on bits, and in gcc's own objects for
   arithmetic that the processor lacks. */
#include <stdint.h>

/* The back end looks for calls of these, to use an instruction in their place. */
#define KEPT __attribute__((noinline))

KEPT int __clzsi2(uint32_t x) {
  int count = x == 0;
  for (int step = 16; step; step /= 2) {
    if (!(x >> (32 - step))) {
      x <<= step;
      count += step;
    }
  }
  return count;
}

KEPT int __popcountsi2(uint32_t x) {
  x -= x >> 1 & 0x55555555;
  x = (x & 0x33333333) + (x >> 2 & 0x33333333);
  x = (x + (x >> 4)) & 0x0F0F0F0F;
  x += x >> 16;
  return (x + (x >> 8)) & 0x3F;
}

KEPT int __ctzsi2(uint32_t x) { return __popcountsi2(~x & (x - 1)); }
KEPT int __ffssi2(uint32_t x) { return x ? __ctzsi2(x) + 1 : 0; }
KEPT int __paritysi2(uint32_t x) { return __popcountsi2(x) & 1; }
KEPT int __clrsbsi2(int32_t x) { return x == 0 || x == -1 ? 31 : __clzsi2(x < 0 ? ~x : x) - 1; }

KEPT uint32_t __bswapsi2(uint32_t x) {
  return x << 24 | (x & 0xFF00) << 8 | (x >> 8 & 0xFF00) | x >> 24;
}

KEPT int __clzdi2(uint64_t x) { return x >> 32 ? __clzsi2(x >> 32) : 32 + __clzsi2(x); }
KEPT int __ctzdi2(uint64_t x) { return (uint32_t)x ? __ctzsi2(x) : 32 + __ctzsi2(x >> 32); }
KEPT int __popcountdi2(uint64_t x) { return __popcountsi2(x) + __popcountsi2(x >> 32); }
KEPT int __ffsdi2(uint64_t x) { return x ? __ctzdi2(x) + 1 : 0; }
KEPT int __paritydi2(uint64_t x) { return __paritysi2(x ^ x >> 32); }
KEPT int __clrsbdi2(int64_t x) { return x == 0 || x == -1 ? 63 : __clzdi2(x < 0 ? ~x : x) - 1; }
KEPT uint64_t __bswapdi2(uint64_t x) { return (uint64_t)__bswapsi2(x) << 32 | __bswapsi2(x >> 32); }

/* Our own compiler makes each operator below an instruction, or a call of a helper routine. */
#define DEFINE_INTEGERS(mode, type)                               \
  u##type __mul##mode##3(u##type a, u##type b) { return a * b; }  \
  type __div##mode##3(type a, type b) { return a / b; }           \
  type __mod##mode##3(type a, type b) { return a % b; }           \
  u##type __udiv##mode##3(u##type a, u##type b) { return a / b; } \
  u##type __umod##mode##3(u##type a, u##type b) { return a % b; } \
  u##type __ashl##mode##3(u##type a, int by) { return a << by; }  \
  u##type __lshr##mode##3(u##type a, int by) { return a >> by; }  \
  type __ashr##mode##3(type a, int by) { return a >> by; }

DEFINE_INTEGERS(si, int32_t)
DEFINE_INTEGERS(di, int64_t)

#define DEFINE_FLOATS(mode, type)                                               \
  type __add##mode##3(type a, type b) { return a + b; }                         \
  type __sub##mode##3(type a, type b) { return a - b; }                         \
  type __mul##mode##3(type a, type b) { return a * b; }                         \
  type __div##mode##3(type a, type b) { return a / b; }                         \
  type __neg##mode##2(type a) { return -a; }                                    \
  int __eq##mode##2(type a, type b) { return a != b; }                          \
  int __ne##mode##2(type a, type b) { return a != b; }                          \
  int __lt##mode##2(type a, type b) { return a < b ? -1 : a != b; }             \
  int __le##mode##2(type a, type b) { return a < b ? -1 : a != b; }             \
  int __gt##mode##2(type a, type b) { return a > b ? 1 : -(a != b); }           \
  int __ge##mode##2(type a, type b) { return a > b ? 1 : -(a != b); }           \
  int __unord##mode##2(type a, type b) { return a != a || b != b; }             \
  int32_t __fix##mode##si(type a) { return a; }                                 \
  int64_t __fix##mode##di(type a) { return a; }                                 \
  uint32_t __fixuns##mode##si(type a) { return a; }                             \
  uint64_t __fixuns##mode##di(type a) { return a; }                             \
  type __floatsi##mode(int32_t a) { return a; }                                 \
  type __floatdi##mode(int64_t a) { return a; }                                 \
  type __floatunsi##mode(uint32_t a) { return a; }                              \
  type __floatundi##mode(uint64_t a) { return a; }

DEFINE_FLOATS(sf, float)
DEFINE_FLOATS(df, double)

double __extendsfdf2(float a) { return a; }
float __truncdfsf2(double a) { return a; }
