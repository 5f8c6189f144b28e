/* The power series behind the mathematical functions. Each sums fractions until a term vanishes, so
   it serves every width and needs no coefficients. */
#include "wide.h"

#include "constants.h"

wide w_constant(enum constant which) {
  static const struct {
    const uint32_t *words;
    signed char exponent;
  } constants[] = {[LN_2] = {ln_2, 0}, [LOG2_E] = {log2_e, 1}, [LOG10_E] = {log10_e, -1}, [PI] = {pi, 2}};
  return (wide){m_window(constants[which].words, 0), constants[which].exponent, false, FP_NORMAL};
}

/* A magnitude below 1. */
static mantissa fraction_of(wide x) { return x.kind == FP_ZERO ? m_of(0) : m_right(x.m, -x.exponent); }

static mantissa square_of(wide x) { return m_product(fraction_of(x), fraction_of(x)); }

/* x (1 + part), or x (1 - part). */
static wide adjust(wide x, mantissa part, bool down) {
  return w_add(x, w_mul(x, w_make(down, part, 0)));
}

/* The sum of the powers of z, each divided by `step` more of the numbers from n on than the one
   before it. With n = 2 and a step of 2 that is z/2! + z^2/4! + ... */
static mantissa factorial_series(mantissa z, unsigned n, int step, bool alternates) {
  mantissa sum = m_of(0);
  bool minus = false;
  for (mantissa term = z; !m_is_zero(term); term = m_product(term, z)) {
    for (int i = 0; i < step; i++) {
      term = m_over(term, n++);
    }
    if (m_is_zero(term)) {
      break;
    }
    sum = minus ? m_sub(sum, term) : m_add(sum, term);
    minus ^= alternates;
  }
  return sum;
}

/* z/3 + z^2/5 + z^3/7 + ... */
static mantissa odd_series(mantissa z, bool alternates) {
  mantissa sum = m_of(0), power = z;
  bool minus = false;
  for (unsigned n = 3; m_less(m_of(1), power); n += 2, power = m_product(power, z)) {
    mantissa term = m_over(power, n);
    sum = minus ? m_sub(sum, term) : m_add(sum, term);
    minus ^= alternates;
  }
  return sum;
}

static wide adjust_normal(wide x, mantissa part, bool down) {
  return x.kind == FP_NORMAL ? adjust(x, part, down) : x;
}

wide w_expm1_small(wide x) {
  return adjust_normal(x, factorial_series(fraction_of(x), 2, 1, x.negative), x.negative);
}

wide w_sin_small(wide x) { return adjust_normal(x, factorial_series(square_of(x), 2, 2, true), true); }

wide w_cos_small(wide x) {
  /* The series starts at z/2, which would need a division by 1 first. */
  mantissa half = m_right(square_of(x), 1);
  mantissa rest = m_product(half, factorial_series(square_of(x), 3, 2, true));
  return w_add(w_one(), w_make(true, m_sub(half, rest), 0));
}

wide w_atan_small(wide x) { return adjust_normal(x, odd_series(square_of(x), true), true); }

wide w_exp(wide x) {
  enum { FAR = 24000, SPARE = 16 };
  if (x.kind == FP_NAN || x.kind == FP_INFINITE) {
    return x.kind == FP_INFINITE && x.negative ? w_special(FP_ZERO, false) : x;
  }
  if (!w_below(x, 14)) {
    return w_scale(w_one(), x.negative ? -FAR : FAR);
  }
  /* The first part of ln 2 is so short that its product with the power is exact. */
  int power = w_nearest(w_mul(x, w_constant(LOG2_E)));
  wide times = w_of(power);
  x = w_sub(x, w_mul(times, w_make(false, m_left(m_window(ln_2, -SPARE), SPARE), 0)));
  x = w_sub(x, w_mul(times, w_make(false, m_window(ln_2, BITS - SPARE), SPARE - BITS)));
  return w_scale(w_add(w_one(), w_expm1_small(x)), power);
}

/* log(1 + x) is 2 atanh(x / (2 + x)). */
static wide log1p_small(wide x) {
  wide ratio = w_div(x, w_add(w_scale(w_one(), 1), x));
  return w_scale(adjust_normal(ratio, odd_series(square_of(ratio), false), false), 1);
}

wide w_log_fraction(wide x, int *power) {
  enum { HALF_ROOT_2 = 0xB5 };
  *power = x.exponent - (m_high(x.m) >> 24 < HALF_ROOT_2);
  return log1p_small(w_sub(w_scale(x, -*power), w_one()));
}

wide w_log(wide x) {
  if (x.kind == FP_ZERO) {
    return w_special(FP_INFINITE, true);
  }
  if (x.kind != FP_NORMAL || x.negative) {
    return x.negative ? w_special(FP_NAN, false) : x;
  }
  int power;
  wide rest = w_log_fraction(x, &power);
  return w_add(w_mul(w_of(power), w_constant(LN_2)), rest);
}

wide w_log1p(wide x) { return w_below(x, -2) ? log1p_small(x) : w_log(w_add(w_one(), x)); }
