#ifndef _MATH_H
#define _MATH_H

#include <bits/posix.h>

typedef float float_t;
typedef double double_t;

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define HUGE_VALL ((long double)INFINITY)

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN __INT_MAX__

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling MATH_ERRNO

/* The version of a function for the type of a value. An integer counts as a double. */
#define __FOR_TYPE(value, name) _Generic((value), float: name##f, long double: name##l, default: name)

#define fpclassify(x) __FOR_TYPE(x, __fpclassify)(x)
#define signbit(x) __FOR_TYPE(x, __signbit)(x)
#define isfinite(x) (fpclassify(x) > FP_INFINITE)
#define isinf(x) (fpclassify(x) == FP_INFINITE)
#define isnan(x) (fpclassify(x) == FP_NAN)
#define isnormal(x) (fpclassify(x) == FP_NORMAL)
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define islessgreater(x, y) __FOR_TYPE((x) + (y), __islessgreater)(x, y)
#define isunordered(x, y) (isnan(x) | isnan(y))

#define __DECLARE_MATH(real, s) \
  real acos##s(real), asin##s(real), atan##s(real), cos##s(real), sin##s(real), tan##s(real), \
      acosh##s(real), asinh##s(real), atanh##s(real), cosh##s(real), sinh##s(real), \
      tanh##s(real), exp##s(real), exp2##s(real), expm1##s(real), log##s(real), \
      log10##s(real), log1p##s(real), log2##s(real), logb##s(real), cbrt##s(real), \
      fabs##s(real), sqrt##s(real), erf##s(real), erfc##s(real), lgamma##s(real), \
      tgamma##s(real), ceil##s(real), floor##s(real), nearbyint##s(real), rint##s(real), \
      round##s(real), trunc##s(real); \
  real atan2##s(real, real), hypot##s(real, real), pow##s(real, real), fmod##s(real, real), \
      remainder##s(real, real), copysign##s(real, real), nextafter##s(real, real), \
      fdim##s(real, real), fmax##s(real, real), fmin##s(real, real); \
  real frexp##s(real, int *), ldexp##s(real, int), modf##s(real, real *), \
      scalbn##s(real, int), scalbln##s(real, long), remquo##s(real, real, int *), \
      nan##s(const char *), nexttoward##s(real, long double), fma##s(real, real, real); \
  long lrint##s(real), lround##s(real); \
  long long llrint##s(real), llround##s(real); \
  int ilogb##s(real), __fpclassify##s(real), __signbit##s(real), __islessgreater##s(real, real)

__DECLARE_MATH(float, f);
__DECLARE_MATH(double, );
__DECLARE_MATH(long double, l);

#if __POSIX_NAMES
extern int signgam;

#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.1283791670955125739
#define M_SQRT2 1.4142135623730950488
#define M_SQRT1_2 0.707106781186547524401
#endif

#endif
