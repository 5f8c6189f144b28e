#ifndef _FLOAT_H
#define _FLOAT_H

#define FLT_RADIX 2
#define FLT_ROUNDS 1
#define FLT_EVAL_METHOD 0
#define DECIMAL_DIG LDBL_DECIMAL_DIG

#define FLT_HAS_SUBNORM 1
#define FLT_MANT_DIG __FLT_MANT_DIG__
#define FLT_DIG 6
#define FLT_DECIMAL_DIG 9
#define FLT_MIN_EXP (-125)
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_EXP 128
#define FLT_MAX_10_EXP 38
#define FLT_MAX 0x1.fffffep127F
#define FLT_MIN 0x1p-126F
#define FLT_TRUE_MIN 0x1p-149F
#define FLT_EPSILON 0x1p-23F

#define DBL_HAS_SUBNORM 1
#define DBL_MANT_DIG __DBL_MANT_DIG__
#if DBL_MANT_DIG == 24
#define DBL_DIG 6
#define DBL_DECIMAL_DIG 9
#define DBL_MIN_EXP (-125)
#define DBL_MIN_10_EXP (-37)
#define DBL_MAX_EXP 128
#define DBL_MAX_10_EXP 38
#define DBL_MAX 0x1.fffffep127
#define DBL_MIN 0x1p-126
#define DBL_TRUE_MIN 0x1p-149
#define DBL_EPSILON 0x1p-23
#elif DBL_MANT_DIG == 53
#define DBL_DIG 15
#define DBL_DECIMAL_DIG 17
#define DBL_MIN_EXP (-1021)
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_EXP 1024
#define DBL_MAX_10_EXP 308
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_TRUE_MIN 0x1p-1074
#define DBL_EPSILON 0x1p-52
#endif

#define LDBL_HAS_SUBNORM 1
#define LDBL_MANT_DIG __LDBL_MANT_DIG__
#if LDBL_MANT_DIG == 24
#define LDBL_DIG 6
#define LDBL_DECIMAL_DIG 9
#define LDBL_MIN_EXP (-125)
#define LDBL_MIN_10_EXP (-37)
#define LDBL_MAX_EXP 128
#define LDBL_MAX_10_EXP 38
#define LDBL_MAX 0x1.fffffep127L
#define LDBL_MIN 0x1p-126L
#define LDBL_TRUE_MIN 0x1p-149L
#define LDBL_EPSILON 0x1p-23L
#elif LDBL_MANT_DIG == 53
#define LDBL_DIG 15
#define LDBL_DECIMAL_DIG 17
#define LDBL_MIN_EXP (-1021)
#define LDBL_MIN_10_EXP (-307)
#define LDBL_MAX_EXP 1024
#define LDBL_MAX_10_EXP 308
#define LDBL_MAX 0x1.fffffffffffffp1023L
#define LDBL_MIN 0x1p-1022L
#define LDBL_TRUE_MIN 0x1p-1074L
#define LDBL_EPSILON 0x1p-52L
#elif LDBL_MANT_DIG == 113
#define LDBL_DIG 33
#define LDBL_DECIMAL_DIG 36
#define LDBL_MIN_EXP (-16381)
#define LDBL_MIN_10_EXP (-4931)
#define LDBL_MAX_EXP 16384
#define LDBL_MAX_10_EXP 4932
#define LDBL_MAX 0x1.ffffffffffffffffffffffffffffp16383L
#define LDBL_MIN 0x1p-16382L
#define LDBL_TRUE_MIN 0x1p-16494L
#define LDBL_EPSILON 0x1p-112L
#endif

#endif
