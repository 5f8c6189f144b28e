#include "real.h"

#include "angles.h"

/* Takes whole quarter turns off a finite magnitude, and gives their number modulo 4. Only those bits
   of 2/pi are used whose product with the mantissa is not a whole number of turns. */
static unsigned reduce(wide *x) {
  enum { BELOW_QUARTER_PI = 0xC9 };
  if (w_below(*x, -1) || (!x->exponent && m_high(x->m) >> 24 < BELOW_QUARTER_PI)) {
    return 0;
  }
  int from = x->exponent - BITS - 2;
  mantissa middle = m_window(two_over_pi, from + BITS);
  mantissa part = m_product(x->m, m_window(two_over_pi, from + 2 * BITS));
  mantissa low = m_add(m_low_product(x->m, middle), part);
  mantissa high = m_add(m_low_product(x->m, m_window(two_over_pi, from)), m_of(m_less(low, part)));
  high = m_add(high, m_product(x->m, middle));

  unsigned quarters = ((m_high(high) >> 29) + 1) / 2;
  high = m_add(m_left(high, 2), m_right(low, BITS - 2));
  low = m_left(low, 2);
  bool past = m_top(high);
  if (past) {
    high = m_sub(m_of(0), m_add(high, m_of(!m_is_zero(low))));
    low = m_negate(low);
  }
  *x = w_mul(w_add(w_make(past, high, -1), w_make(past, low, -1 - BITS)), w_constant(PI));
  return quarters & 3;
}

static wide sine_after(unsigned quarters, wide rest) {
  wide size = quarters & 1 ? w_cos_small(rest) : w_sin_small(rest);
  return quarters & 2 ? w_negate(size) : size;
}

enum ratio { SINE, COSINE, TANGENT };

static wide circular(wide x, enum ratio ratio) {
  if (x.kind <= FP_INFINITE) {
    return w_special(FP_NAN, false);
  }
  wide rest = w_abs(x);
  unsigned quarters = reduce(&rest);
  wide result = sine_after(quarters + (ratio == COSINE), rest);
  if (ratio == TANGENT) {
    result = w_div(result, sine_after(quarters + 1, rest));
  }
  return x.negative && ratio != COSINE ? w_negate(result) : result;
}

DEFINE_UNARY(NAME(sin), circular(x, SINE))
DEFINE_UNARY(NAME(cos), circular(x, COSINE))
DEFINE_UNARY(NAME(tan), circular(x, TANGENT))

/* The angle of a point with 0 < y <= x. It is turned back by the nearest of the angles whose
   tangents are quarters. */
static wide low_angle(wide y, wide x) {
  int quarters = 0;
  for (; quarters < 4 && w_smaller(w_mul(x, w_of(2 * quarters + 1)), w_scale(y, 3)); quarters++) {
  }
  wide tangent = w_scale(w_of(quarters), -2);
  wide rest = w_atan_small(w_div(w_sub(y, w_mul(tangent, x)), w_add(x, w_mul(tangent, y))));
  return quarters ? w_add(w_make(false, m_window(quarter_angles[quarters - 1], 0), 0), rest) : rest;
}

static wide angle_of(wide y, wide x) {
  if (x.kind == FP_NAN || y.kind == FP_NAN) {
    return w_special(FP_NAN, false);
  }
  bool steep = w_smaller(x, y);
  wide shorter = w_abs(steep ? x : y), longer = w_abs(steep ? y : x), half_turn = w_constant(PI);
  wide angle = shorter.kind == FP_INFINITE                              ? w_scale(half_turn, -2)
               : shorter.kind == FP_ZERO || longer.kind == FP_INFINITE ? w_special(FP_ZERO, false)
                                                                       : low_angle(shorter, longer);
  if (steep) {
    angle = w_sub(w_scale(half_turn, -1), angle);
  }
  return w_signed(x.negative ? w_sub(half_turn, angle) : angle, y.negative);
}

static wide other_side(wide x) { return w_sqrt(w_mul(w_sub(w_one(), x), w_add(w_one(), x))); }

DEFINE_UNARY(NAME(atan), angle_of(x, w_one()))
DEFINE_UNARY(NAME(asin), angle_of(x, other_side(x)))
DEFINE_UNARY(NAME(acos), angle_of(other_side(x), x))
DEFINE_BINARY(NAME(atan2), angle_of(x, y))
