/* Floating point in software, with a mantissa of BITS bits. The mathematical functions work with
   more bits than their result has, and round once. They need no floating arithmetic, and so give
   the same on every machine. */
#pragma once
#include <math.h>

#include "mantissa.h"

/* A number of the kind FP_NORMAL is its mantissa, as a fraction from 1/2 up to 1, times two to the
   exponent. The other kinds are FP_ZERO, FP_INFINITE and FP_NAN. */
typedef struct {
  mantissa m;
  int exponent;
  bool negative;
  unsigned char kind;
} wide;

#define w_make WIDTH_NAME(make)
#define w_of WIDTH_NAME(of)
#define w_add WIDTH_NAME(add)
#define w_mul WIDTH_NAME(mul)
#define w_div WIDTH_NAME(div)
#define w_sqrt WIDTH_NAME(sqrt)
#define w_smaller WIDTH_NAME(smaller)
#define w_nearest WIDTH_NAME(nearest)
#define w_unpack WIDTH_NAME(unpack)
#define w_pack WIDTH_NAME(pack)
#define w_constant WIDTH_NAME(constant)
#define w_expm1_small WIDTH_NAME(expm1_small)
#define w_exp WIDTH_NAME(exp)
#define w_log_fraction WIDTH_NAME(log_fraction)
#define w_log WIDTH_NAME(log)
#define w_log1p WIDTH_NAME(log1p)
#define w_sin_small WIDTH_NAME(sin_small)
#define w_cos_small WIDTH_NAME(cos_small)
#define w_atan_small WIDTH_NAME(atan_small)

/* Takes any mantissa. */
wide w_make(bool negative, mantissa, int exponent);
wide w_of(int32_t);

/* These treat zeros, infinities and NaN as IEEE 754 does. Bits that are lost leave the lowest bit
   set, so that the result rounds to a narrower format as the exact one would. */
wide w_add(wide, wide);
wide w_mul(wide, wide);
wide w_div(wide, wide);
wide w_sqrt(wide);

/* Compares magnitudes, of which neither is NaN. */
bool w_smaller(wide, wide);

/* The nearest whole number, for a magnitude below 2^30. */
int32_t w_nearest(wide);

/* An encoding of IEEE 754 lies at the top of a mantissa. Packing rounds to nearest even. */
wide w_unpack(mantissa, int exponent_bits);
mantissa w_pack(wide, int exponent_bits, int digits);

enum constant { LN_2, LOG2_E, LOG10_E, PI };
wide w_constant(enum constant);

/* For a magnitude of at most 0.4. */
wide w_expm1_small(wide);

/* Far beyond the range of any format, the result is just some number that is too. */
wide w_exp(wide);

/* For a positive number: the logarithm of what is left of it after a power of two. */
wide w_log_fraction(wide, int *power);
wide w_log(wide);
wide w_log1p(wide);

/* For a magnitude of at most 0.8; and for the last, of 1/8. */
wide w_sin_small(wide);
wide w_cos_small(wide);
wide w_atan_small(wide);

static inline wide w_special(int kind, bool negative) { return (wide){m_of(0), 0, negative, kind}; }
static inline wide w_one(void) { return (wide){m_bit(BITS - 1), 1, false, FP_NORMAL}; }

static inline wide w_signed(wide x, bool negative) {
  x.negative = negative;
  return x;
}

static inline wide w_scale(wide x, int power) {
  x.exponent += power;
  return x;
}

static inline wide w_abs(wide x) { return w_signed(x, false); }
static inline wide w_negate(wide x) { return w_signed(x, !x.negative); }
static inline wide w_sub(wide a, wide b) { return w_add(a, w_negate(b)); }

/* Whether it is finite, and smaller in magnitude than two to a power. */
static inline bool w_below(wide x, int power) {
  return x.kind == FP_ZERO || (x.kind == FP_NORMAL && x.exponent <= power);
}

/* Whether it is a whole multiple of two to a power. */
static inline bool w_is_multiple(wide x, int power) {
  return x.kind != FP_NORMAL || (x.exponent > power && m_is_zero(m_left(x.m, x.exponent - power)));
}
