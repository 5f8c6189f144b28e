/* The mathematical functions whose results are exact, or correctly rounded. */
#include <limits.h>

#include "real.h"

static mantissa magnitude(mantissa encoding) { return m_right(m_add(encoding, encoding), 1); }

static real with_sign(mantissa size, bool negative) {
  return real_of(negative ? m_add(size, m_bit(BITS - 1)) : size);
}

#define MOST_FIELD ((1u << EXPONENT_BITS) - 1)

static unsigned field_of(mantissa encoding) { return m_high(encoding) >> (31 - EXPONENT_BITS) & MOST_FIELD; }

int NAME(__fpclassify)(real x) {
  unsigned field = field_of(encoding_of(x));
  bool bare = m_is_zero(m_left(encoding_of(x), 1 + EXPONENT_BITS));
  return field == MOST_FIELD ? (bare ? FP_INFINITE : FP_NAN)
         : field             ? FP_NORMAL
         : bare              ? FP_ZERO
                             : FP_SUBNORMAL;
}

int NAME(__signbit)(real x) { return m_top(encoding_of(x)); }

int NAME(__islessgreater)(real x, real y) { return x < y || x > y; }

real NAME(fabs)(real x) { return real_of(magnitude(encoding_of(x))); }

real NAME(copysign)(real x, real sign) {
  return with_sign(magnitude(encoding_of(x)), m_top(encoding_of(sign)));
}

real NAME(nan)(const char *payload) {
  (void)payload;
  return narrow(w_special(FP_NAN, false));
}

enum rounding { TO_ZERO, DOWN, UP, HALF_AWAY, HALF_EVEN };

static real to_whole(real x, enum rounding way) {
  enum { BIAS = MOST_FIELD / 2 };
  mantissa size = magnitude(encoding_of(x));
  bool negative = m_top(encoding_of(x));
  int power = (int)field_of(size) - BIAS;
  if (power >= DIGITS - 1) {
    return x;
  }
  /* Encodings are ordered as their numbers are, also below 1. */
  mantissa whole = m_of(0), unit = m_left(m_of(BIAS), DIGITS - 1), half = m_left(m_of(BIAS - 1), DIGITS - 1);
  bool odd = false;
  if (power >= 0) {
    whole = m_right(size, DIGITS - 1 - power);
    odd = m_low(whole) & 1;
    whole = m_left(whole, DIGITS - 1 - power);
    unit = m_bit(DIGITS - 1 - power);
    half = m_right(unit, 1);
  }
  mantissa rest = m_sub(size, whole);
  bool away = way == (negative ? DOWN : UP)                   ? !m_is_zero(rest)
              : way == HALF_AWAY || (way == HALF_EVEN && odd) ? !m_less(rest, half)
                                                              : way == HALF_EVEN && m_less(half, rest);
  return with_sign(away ? m_add(whole, unit) : whole, negative);
}

real NAME(trunc)(real x) { return to_whole(x, TO_ZERO); }
real NAME(floor)(real x) { return to_whole(x, DOWN); }
real NAME(ceil)(real x) { return to_whole(x, UP); }
real NAME(round)(real x) { return to_whole(x, HALF_AWAY); }
real NAME(rint)(real x) { return to_whole(x, HALF_EVEN); }
real NAME(nearbyint)(real x) { return to_whole(x, HALF_EVEN); }
long NAME(lround)(real x) { return to_whole(x, HALF_AWAY); }
long NAME(lrint)(real x) { return to_whole(x, HALF_EVEN); }
long long NAME(llround)(real x) { return to_whole(x, HALF_AWAY); }
long long NAME(llrint)(real x) { return to_whole(x, HALF_EVEN); }

real NAME(modf)(real x, real *whole) {
  *whole = to_whole(x, TO_ZERO);
  wide all = widen(x);
  return narrow(
      w_signed(all.kind == FP_INFINITE ? w_special(FP_ZERO, false) : w_sub(all, widen(*whole)), all.negative));
}

real NAME(frexp)(real argument, int *power) {
  wide x = widen(argument);
  *power = x.exponent;
  return narrow(w_scale(x, -x.exponent));
}

real NAME(scalbln)(real argument, long power) {
  const long far = 2L << EXPONENT_BITS;
  wide x = widen(argument);
  return result_of(w_scale(x, power < -far ? -far : power > far ? far : power), x.kind);
}

real NAME(scalbn)(real x, int power) { return NAME(scalbln)(x, power); }

real NAME(ldexp)(real x, int power) { return NAME(scalbln)(x, power); }

int NAME(ilogb)(real argument) {
  wide x = widen(argument);
  if (x.kind == FP_NORMAL) {
    return x.exponent - 1;
  }
  errno = EDOM;
  return x.kind == FP_ZERO ? FP_ILOGB0 : INT_MAX;
}

DEFINE_UNARY(NAME(logb), x.kind == FP_NORMAL ? w_of(x.exponent - 1)
                         : x.kind == FP_ZERO ? w_special(FP_INFINITE, true)
                                             : w_abs(x))

/* The back end looks for calls of this, to use an instruction in their place. */
__attribute__((noinline)) DEFINE_UNARY(NAME(sqrt), w_sqrt(x))

DEFINE_BINARY(NAME(fdim), first <= second ? w_special(FP_ZERO, false) : w_sub(x, y))

real NAME(fmax)(real x, real y) { return x < y || x != x || (x == y && NAME(__signbit)(x)) ? y : x; }

real NAME(fmin)(real x, real y) { return x > y || x != x || (x == y && NAME(__signbit)(y)) ? y : x; }

static real step(real x, bool up) {
  mantissa size = magnitude(encoding_of(x));
  bool negative = m_is_zero(size) ? !up : m_top(encoding_of(x));
  size = negative == up ? m_sub(size, m_of(1)) : m_add(size, m_of(1));
  if (!field_of(size) || field_of(size) == MOST_FIELD) {
    errno = ERANGE;
  }
  return with_sign(size, negative);
}

real NAME(nextafter)(real x, real y) { return x < y || x > y ? step(x, x < y) : x == x ? y : x; }

real NAME(nexttoward)(real x, long double y) { return x < y || x > y ? step(x, x < y) : x == x ? (real)y : x; }

/* What is left of x by whole times y. Adds the low bits of that number to `quotient`. */
static wide modulo(wide x, wide y, unsigned *quotient) {
  if (x.kind <= FP_INFINITE || y.kind == FP_NAN || y.kind == FP_ZERO) {
    return w_special(FP_NAN, false);
  }
  if (w_smaller(x, y)) {
    return x;
  }
  mantissa rest = m_right(x.m, 1), divisor = m_right(y.m, 1);
  for (int steps = x.exponent - y.exponent; steps >= 0; steps--) {
    *quotient *= 2;
    if (!m_less(rest, divisor)) {
      rest = m_sub(rest, divisor);
      ++*quotient;
    }
    rest = m_add(rest, rest);
  }
  return w_make(x.negative, rest, y.exponent);
}

DEFINE_BINARY(NAME(fmod), modulo(x, y, &(unsigned){0}))

real NAME(remquo)(real first, real second, int *low_bits) {
  unsigned quotient = 0;
  wide x = widen(first), y = widen(second), rest = modulo(x, y, &quotient), twice = w_scale(rest, 1);
  if (rest.kind == FP_NORMAL && (quotient & 1 ? !w_smaller(twice, y) : w_smaller(y, twice))) {
    rest = w_add(rest, w_signed(y, !x.negative));
    quotient++;
  }
  *low_bits = x.negative == y.negative ? (int)(quotient & 7) : -(int)(quotient & 7);
  return result_of(rest, least_kind(x, y));
}

real NAME(remainder)(real x, real y) { return NAME(remquo)(x, y, &(int){0}); }
