/* The functions that need twice the digits of their result, since so many can cancel. */
#define PRECISE
#include "real.h"

real NAME(fma)(real first, real second, real third) {
  wide x = widen(first), y = widen(second), z = widen(third);
  return result_of(w_add(w_mul(x, y), z), z.kind < least_kind(x, y) ? z.kind : least_kind(x, y));
}

/* exp(-x^2) / sqrt(pi) */
static wide bell(wide x) { return w_div(w_exp(w_negate(w_mul(x, x))), w_sqrt(w_constant(PI))); }

/* Twice the bell, times x + 2 x^3 / 3 + 4 x^5 / (3 5) + ... The sum is kept as a fraction. */
static wide erf_near_zero(wide x) {
  wide factor = w_scale(w_mul(x, x), 1), term = x, sum = x, divisor = w_one();
  for (int odd = 3; term.kind == FP_NORMAL && term.exponent > sum.exponent - BITS; odd += 2) {
    term = w_mul(term, factor);
    sum = w_add(w_mul(sum, w_of(odd)), term);
    divisor = w_mul(divisor, w_of(odd));
  }
  return w_scale(w_div(w_mul(bell(x), sum), divisor), 1);
}

/* The bell over the continued fraction x + (1/2) / (x + (2/2) / (x + ...)), from its end. */
static wide erfc_far_out(wide x) {
  if (!w_below(x, 7)) {
    return x.kind == FP_NORMAL ? w_exp(w_of(-30000)) : w_exp(w_negate(x));
  }
  wide above = x, below = w_one();
  for (int n = BITS; n; n--) {
    wide next = w_add(w_mul(x, above), w_mul(w_scale(w_of(n), -1), below));
    below = above;
    above = next;
  }
  return w_div(w_mul(bell(x), below), above);
}

/* Up to here, erfc loses a quarter of the bits when it is taken from erf. */
static bool is_near_zero(wide x) { return x.kind != FP_NAN && w_smaller(w_mul(x, x), w_of(BITS / 6)); }

static wide erf_of(wide x) {
  return is_near_zero(x) ? erf_near_zero(x) : w_signed(w_sub(w_one(), erfc_far_out(w_abs(x))), x.negative);
}

static wide erfc_of(wide x) {
  return is_near_zero(x) || x.negative ? w_sub(w_one(), erf_of(x)) : erfc_far_out(x);
}

DEFINE_UNARY(NAME(erf), erf_of(x))
DEFINE_UNARY(NAME(erfc), erfc_of(x))

/* For a positive number: Stirling's series, after steps up to where ten terms are enough. */
static wide log_gamma(wide x) {
  /* The Bernoulli numbers B(2k), each divided by 2k (2k - 1). */
  static const int32_t terms[][2] = {{1, 12},       {-1, 360},        {1, 1260}, {-1, 1680},
                                     {1, 1188},     {-691, 360360},   {1, 156},  {-3617, 122400},
                                     {43867, 244188}, {-174611, 125400}};
  wide steps = w_one();
  int steps_power = 0;
  for (; w_below(x, BITS / 20 + 1); x = w_add(x, w_one())) {
    steps = w_mul(steps, x);
    steps_power += steps.exponent;
    steps.exponent = 0;
  }
  wide inverse = w_div(w_one(), x), sum = w_special(FP_ZERO, false), half = w_scale(w_one(), -1);
  for (int k = sizeof terms / sizeof *terms - 1; k >= 0; k--) {
    sum = w_add(w_mul(sum, w_mul(inverse, inverse)), w_div(w_of(terms[k][0]), w_of(terms[k][1])));
  }
  wide constant = w_mul(half, w_log(w_scale(w_constant(PI), 1)));
  wide main_part = w_sub(w_mul(w_sub(x, half), w_log(x)), x);
  return w_add(w_sub(main_part, w_log(w_scale(steps, steps_power))), w_add(constant, w_mul(sum, inverse)));
}

/* |sin(pi x)|, for a number that is not whole. */
static wide sine_of_half_turns(wide x) {
  wide part = x.exponent > 0 ? w_make(false, m_left(x.m, x.exponent), 0) : w_abs(x);
  if (!w_below(part, -1)) {
    part = w_sub(w_one(), part);
  }
  return w_below(part, -2) ? w_sin_small(w_mul(part, w_constant(PI)))
                           : w_cos_small(w_mul(w_sub(w_scale(w_one(), -1), part), w_constant(PI)));
}

/* The logarithm of the magnitude of gamma. */
static wide signed_log_gamma(wide x, bool *negative) {
  *negative = x.negative && x.kind == FP_ZERO;
  if (x.kind != FP_NORMAL || (x.negative && w_is_multiple(x, 0))) {
    return w_special(x.kind == FP_NAN ? FP_NAN : FP_INFINITE, false);
  }
  if (!x.negative) {
    return w_is_multiple(x, 0) && w_smaller(x, w_of(3)) ? w_special(FP_ZERO, false) : log_gamma(x);
  }
  *negative = x.exponent <= 0 || !m_top(m_left(x.m, x.exponent - 1));
  return w_sub(w_log(w_div(w_constant(PI), sine_of_half_turns(x))), log_gamma(w_sub(w_one(), x)));
}

extern int __gamma_sign;

real NAME(lgamma)(real argument) {
  wide x = widen(argument);
  bool negative;
  wide result = signed_log_gamma(x, &negative);
  __gamma_sign = negative ? -1 : 1;
  return result_of(result, x.kind);
}

static wide gamma_of(wide x) {
  if (x.negative && x.kind != FP_ZERO && w_is_multiple(x, 0)) {
    return w_special(FP_NAN, false);
  }
  bool negative;
  wide size = w_exp(signed_log_gamma(x, &negative));
  return w_signed(size, negative);
}

DEFINE_UNARY(NAME(tgamma), gamma_of(x))

#if REAL == 2
int __gamma_sign;
extern int signgam __attribute__((alias("__gamma_sign")));
#endif
