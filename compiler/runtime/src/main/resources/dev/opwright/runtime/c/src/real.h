/* A member that includes this is compiled for each type: REAL is 1 for float, 2 for double and 3 for
   long double. It works with mantissas as wide as that type, which leaves 8 to 15 bits beyond its
   digits, or with wider ones if it defines PRECISE or LONGER first. */
#pragma once
#include <errno.h>
#include <float.h>

#if REAL == 1
typedef float real;
#define NAME(name) name##f
#define DIGITS FLT_MANT_DIG
#elif REAL == 2
typedef double real;
#define NAME(name) name
#define DIGITS DBL_MANT_DIG
#else
typedef long double real;
#define NAME(name) name##l
#define DIGITS LDBL_MANT_DIG
#endif

#if DIGITS == 24
#define REAL_BITS 32
#define TWICE_BITS 64
#define LONGER_BITS 64
#elif DIGITS == 53
#define REAL_BITS 64
#define TWICE_BITS 128
#define LONGER_BITS 96
#else
#define REAL_BITS 128
#define TWICE_BITS 256
#define LONGER_BITS 256
#endif
#define EXPONENT_BITS (REAL_BITS - DIGITS)

#if defined PRECISE
#define BITS TWICE_BITS
#elif defined LONGER
#define BITS LONGER_BITS
#else
#define BITS REAL_BITS
#endif

#include "wide.h"

union real_words {
  real value;
  uint32_t words[REAL_BITS / 32];
#if BITS == REAL_BITS && defined SCALAR_MANTISSA
  mantissa whole;
#endif
};

#define FROM_TOP(i) (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? (i) : REAL_BITS / 32 - 1 - (i))

/* Its bits, at the top of a mantissa. */
static inline mantissa encoding_of(real x) {
  union real_words parts = {x};
#if BITS == REAL_BITS && defined SCALAR_MANTISSA
  return parts.whole;
#else
  mantissa encoding = m_of(0);
  for (int i = 0; i < REAL_BITS / 32; i++) {
    encoding = m_or_low(m_left(encoding, 32), parts.words[FROM_TOP(i)]);
  }
  return m_left(encoding, BITS - REAL_BITS);
#endif
}

static inline real real_of(mantissa encoding) {
  union real_words parts;
#if BITS == REAL_BITS && defined SCALAR_MANTISSA
  parts.whole = encoding;
#else
  for (int i = 0; i < REAL_BITS / 32; i++) {
    parts.words[FROM_TOP(i)] = m_high(encoding);
    encoding = m_left(encoding, 32);
  }
#endif
  return parts.value;
}

static inline wide widen(real x) { return w_unpack(encoding_of(x), EXPONENT_BITS); }

static inline real narrow(wide x) { return real_of(w_pack(x, EXPONENT_BITS, DIGITS)); }

/* Rounds the result of a function, and sets errno. `origin` is the least kind among the arguments,
   since a NaN or an infinity that they bring in is no error. */
static inline real result_of(wide x, int origin) {
  mantissa encoding = w_pack(x, EXPONENT_BITS, DIGITS), size = m_add(encoding, encoding);
  if (x.kind == FP_NAN) {
    if (origin != FP_NAN) {
      errno = EDOM;
    }
  } else if (m_is_zero(size) ? x.kind == FP_NORMAL
                             : origin > FP_INFINITE && !(~m_high(size) >> (32 - EXPONENT_BITS))) {
    errno = ERANGE;
  }
  return real_of(encoding);
}

static inline int least_kind(wide a, wide b) { return a.kind < b.kind ? a.kind : b.kind; }

/* These define a function of C by an expression in wide arguments. */
#define DEFINE_UNARY(suffixed, result)      \
  real suffixed(real argument) {            \
    wide x = widen(argument);               \
    return result_of(result, x.kind);       \
  }

#define DEFINE_BINARY(suffixed, result)         \
  real suffixed(real first, real second) {      \
    wide x = widen(first), y = widen(second);   \
    return result_of(result, least_kind(x, y)); \
  }
