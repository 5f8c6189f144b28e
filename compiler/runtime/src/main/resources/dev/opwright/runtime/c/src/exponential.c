/* Exponentials, logarithms, roots and the hyperbolic functions. */
#include "real.h"

static wide exp2_of(wide x) {
  if (!w_below(x, 15)) {
    return w_exp(x);
  }
  int32_t power = w_nearest(x);
  wide rest = w_mul(w_sub(x, w_of(power)), w_constant(LN_2));
  return w_scale(w_add(w_one(), w_expm1_small(rest)), power > 24000 ? 24000 : power < -24000 ? -24000 : power);
}

static wide expm1_of(wide x) { return w_below(x, -2) ? w_expm1_small(x) : w_sub(w_exp(x), w_one()); }

static wide log2_of(wide x) {
  if (x.kind != FP_NORMAL || x.negative) {
    return w_log(x);
  }
  int power;
  wide rest = w_log_fraction(x, &power);
  return w_add(w_of(power), w_mul(rest, w_constant(LOG2_E)));
}

DEFINE_UNARY(NAME(exp), w_exp(x))
DEFINE_UNARY(NAME(exp2), exp2_of(x))
DEFINE_UNARY(NAME(expm1), expm1_of(x))
DEFINE_UNARY(NAME(log), w_log(x))
DEFINE_UNARY(NAME(log2), log2_of(x))
DEFINE_UNARY(NAME(log10), w_mul(w_log(x), w_constant(LOG10_E)))
DEFINE_UNARY(NAME(log1p), w_log1p(x))

static wide cube_root(wide x) {
  if (x.kind != FP_NORMAL) {
    return x;
  }
  int third = x.exponent / 3;
  wide root = w_exp(w_div(w_log(w_abs(w_scale(x, -3 * third))), w_of(3)));
  return w_signed(w_scale(root, third), x.negative);
}

DEFINE_UNARY(NAME(cbrt), cube_root(x))

static wide hypotenuse(wide x, wide y) {
  return x.kind == FP_INFINITE || y.kind == FP_INFINITE ? w_special(FP_INFINITE, false)
                                                        : w_sqrt(w_add(w_mul(x, x), w_mul(y, y)));
}

DEFINE_BINARY(NAME(hypot), hypotenuse(x, y))

/* With e = exp |x| - 1, sinh |x| is (e + e / (e + 1)) / 2. */
static wide sinh_of(wide x) {
  if (x.kind != FP_NORMAL) {
    return x;
  }
  wide e = expm1_of(w_abs(x));
  return w_signed(w_scale(w_add(e, w_div(e, w_add(e, w_one()))), -1), x.negative);
}

static wide cosh_of(wide x) {
  wide e = w_exp(w_abs(x));
  return w_scale(w_add(e, w_div(w_one(), e)), -1);
}

static wide tanh_of(wide x) {
  wide e = expm1_of(w_scale(w_abs(x), 1));
  return w_signed(e.kind == FP_INFINITE ? w_one() : w_div(e, w_add(e, w_of(2))), x.negative);
}

static wide asinh_of(wide x) {
  if (x.kind != FP_NORMAL) {
    return x;
  }
  wide square = w_mul(x, x);
  wide excess = w_div(square, w_add(w_one(), w_sqrt(w_add(w_one(), square))));
  return w_signed(w_log1p(w_add(w_abs(x), excess)), x.negative);
}

static wide acosh_of(wide x) {
  wide above = w_sub(x, w_one());
  return above.negative ? w_special(FP_NAN, false)
                        : w_log1p(w_add(above, w_sqrt(w_mul(above, w_add(x, w_one())))));
}

static wide atanh_of(wide x) {
  wide ratio = w_div(w_scale(w_abs(x), 1), w_sub(w_one(), w_abs(x)));
  return w_signed(w_scale(w_log1p(ratio), -1), x.negative);
}

DEFINE_UNARY(NAME(sinh), sinh_of(x))
DEFINE_UNARY(NAME(cosh), cosh_of(x))
DEFINE_UNARY(NAME(tanh), tanh_of(x))
DEFINE_UNARY(NAME(asinh), asinh_of(x))
DEFINE_UNARY(NAME(acosh), acosh_of(x))
DEFINE_UNARY(NAME(atanh), atanh_of(x))
