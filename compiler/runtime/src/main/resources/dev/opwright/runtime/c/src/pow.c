/* The error of the logarithm is multiplied by up to the largest exponent, hence the longer mantissa. */
#define LONGER
#include "real.h"

static wide whole_power(wide x, int32_t n) {
  wide result = w_one();
  for (uint32_t rest = n < 0 ? -n : n; rest; rest /= 2) {
    if (rest & 1) {
      result = w_mul(result, x);
    }
    x = rest > 1 ? w_mul(x, x) : x;
  }
  return n < 0 ? w_div(w_one(), result) : result;
}

static wide power(wide x, wide y) {
  bool unit = x.kind == FP_NORMAL && x.exponent == 1 && m_same(x.m, w_one().m);
  if (y.kind == FP_ZERO || (unit && (!x.negative || y.kind == FP_INFINITE))) {
    return w_one();
  }
  bool whole = w_is_multiple(y, 0);
  if (x.kind == FP_NAN || y.kind == FP_NAN || (x.negative && x.kind == FP_NORMAL && !whole)) {
    return w_special(FP_NAN, false);
  }
  /* Such a power is quick to multiply out, and its exponent fits any int. */
  if (whole && w_below(y, 7) && x.exponent > -200 && x.exponent < 200) {
    return whole_power(x, w_nearest(y));
  }
  return w_signed(w_exp(w_mul(y, w_log(w_abs(x)))), x.negative && whole && !w_is_multiple(y, 1));
}

DEFINE_BINARY(NAME(pow), power(x, y))
