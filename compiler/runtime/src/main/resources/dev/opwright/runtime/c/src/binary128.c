/* The arithmetic of a long double of 128 bits, by gcc's names. */
#define REAL 3
#include "real.h"

#if DIGITS == 113
real __addtf3(real a, real b) { return narrow(w_add(widen(a), widen(b))); }
real __subtf3(real a, real b) { return narrow(w_sub(widen(a), widen(b))); }
real __multf3(real a, real b) { return narrow(w_mul(widen(a), widen(b))); }
real __divtf3(real a, real b) { return narrow(w_div(widen(a), widen(b))); }
real __negtf2(real a) { return real_of(m_add(encoding_of(a), m_bit(BITS - 1))); }

static int compare(real first, real second, int unordered) {
  wide difference = w_sub(widen(first), widen(second));
  if (difference.kind == FP_NAN) {
    return widen(first).kind == FP_NAN || widen(second).kind == FP_NAN ? unordered : 0;
  }
  return difference.kind == FP_ZERO ? 0 : difference.negative ? -1 : 1;
}

int __eqtf2(real a, real b) { return compare(a, b, 1); }
int __netf2(real a, real b) { return compare(a, b, 1); }
int __lttf2(real a, real b) { return compare(a, b, 1); }
int __letf2(real a, real b) { return compare(a, b, 1); }
int __gttf2(real a, real b) { return compare(a, b, -1); }
int __getf2(real a, real b) { return compare(a, b, -1); }
int __unordtf2(real a, real b) { return compare(a, b, 2) == 2; }

static mantissa from_top(uint64_t bits) { return m_left(m_or_low(m_left(m_of(bits >> 32), 32), bits), 64); }

static uint64_t top_of(mantissa m) { return (uint64_t)m_high(m) << 32 | m_high(m_left(m, 32)); }

union single {
  float value;
  uint32_t bits;
};

union twice {
  double value;
  uint64_t bits;
};

real __extendsftf2(float x) { return narrow(w_unpack(from_top((uint64_t)(union single){x}.bits << 32), 8)); }
real __extenddftf2(double x) { return narrow(w_unpack(from_top((union twice){x}.bits), 11)); }
float __trunctfsf2(real x) { return (union single){.bits = m_high(w_pack(widen(x), 8, 24))}.value; }
double __trunctfdf2(real x) { return (union twice){.bits = top_of(w_pack(widen(x), 11, 53))}.value; }

real __floatunditf(uint64_t n) { return narrow(w_make(false, from_top(n), 64)); }
real __floatditf(int64_t n) { return narrow(w_make(n < 0, from_top(n < 0 ? -(uint64_t)n : (uint64_t)n), 64)); }
real __floatunsitf(uint32_t n) { return __floatunditf(n); }
real __floatsitf(int32_t n) { return __floatditf(n); }

/* Beyond its range, a result is the nearest that there is, and that of NaN the largest. */
static uint64_t to_integer(real argument, uint64_t most, uint64_t most_below_zero) {
  wide x = widen(argument);
  bool negative = x.negative && x.kind != FP_NAN;
  uint64_t limit = negative ? most_below_zero : most;
  uint64_t size = w_below(x, 64) ? top_of(m_right(x.m, 64 - x.exponent)) : limit;
  size = size < limit ? size : limit;
  return negative ? -size : size;
}

uint64_t __fixunstfdi(real x) { return to_integer(x, UINT64_MAX, 0); }
uint32_t __fixunstfsi(real x) { return to_integer(x, UINT32_MAX, 0); }
int64_t __fixtfdi(real x) { return to_integer(x, INT64_MAX, (uint64_t)INT64_MAX + 1); }
int32_t __fixtfsi(real x) { return to_integer(x, INT32_MAX, (uint64_t)INT32_MAX + 1); }
#endif
