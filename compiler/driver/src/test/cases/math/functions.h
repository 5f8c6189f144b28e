/* The functions of math.h with real arguments and results, each with the most ulps it may be off. */
#define UNARY(X)                                                                                   \
  X(acos, 1) X(asin, 1) X(atan, 1) X(cos, 1) X(sin, 1) X(tan, 1) X(acosh, 1) X(asinh, 1)           \
  X(atanh, 1) X(cosh, 1) X(sinh, 1) X(tanh, 1) X(exp, 1) X(exp2, 1) X(expm1, 1) X(log, 1)          \
  X(log10, 1) X(log1p, 1) X(log2, 1) X(cbrt, 1) X(erf, 1) X(erfc, 1) X(lgamma, 1) X(tgamma, 1)     \
  X(sqrt, 0.5) X(logb, 0) X(fabs, 0) X(ceil, 0) X(floor, 0) X(rint, 0) X(round, 0) X(trunc, 0)

#define BINARY(X)                                                                                  \
  X(atan2, 1) X(hypot, 1) X(pow, 1) X(fdim, 0.5) X(fmod, 0) X(remainder, 0) X(copysign, 0)         \
  X(add, 0.5) X(multiply, 0.5) X(divide, 0.5) X(multiply_add, 0.5) X(scale, 0.5)

#define DEFINE_OPERATORS(real, s)                                          \
  static real add##s(real x, real y) { return x + y; }                     \
  static real multiply##s(real x, real y) { return x * y; }                \
  static real divide##s(real x, real y) { return x / y; }                  \
  static real multiply_add##s(real x, real y) { return fma##s(x, y, -y); } \
  static real scale##s(real x, real y) { return ldexp##s(x, y > -999 && y < 999 ? (int)y : 3); }
