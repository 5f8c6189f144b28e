/* Unsigned whole numbers of BITS bits, which also serve as fractions of two to that power. They are
   C's own up to the width of two registers, and rows of limbs beyond it. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define PASTE(bits, name) __wide##bits##_##name
#define EXPANDED(bits, name) PASTE(bits, name)

/* Each width has its own functions. */
#define WIDTH_NAME(name) EXPANDED(BITS, name)

#if BITS <= 16 * __SIZEOF_POINTER__ && BITS <= 64
#define SCALAR_MANTISSA
#if BITS == 32
typedef uint32_t mantissa;
#else
typedef uint64_t mantissa;
#endif

static inline mantissa m_of(uint32_t small) { return small; }
static inline uint32_t m_low(mantissa a) { return a; }
static inline uint32_t m_high(mantissa a) { return a >> (BITS - 32); }
static inline bool m_is_zero(mantissa a) { return !a; }
static inline bool m_less(mantissa a, mantissa b) { return a < b; }
static inline mantissa m_add(mantissa a, mantissa b) { return a + b; }
static inline mantissa m_sub(mantissa a, mantissa b) { return a - b; }
static inline mantissa m_or_low(mantissa a, uint32_t bits) { return a | bits; }
static inline mantissa m_left(mantissa a, unsigned by) { return by < BITS ? a << by : 0; }
static inline mantissa m_right(mantissa a, unsigned by) { return by < BITS ? a >> by : 0; }
static inline mantissa m_low_product(mantissa a, mantissa b) { return a * b; }
#else
#if __SIZEOF_POINTER__ == 2
#define LIMB_BITS 16
typedef uint16_t limb;
typedef uint32_t two_limbs;
#else
#define LIMB_BITS 32
typedef uint32_t limb;
typedef uint64_t two_limbs;
#endif
#define LIMBS (BITS / LIMB_BITS)

/* The least significant limb is first. */
typedef struct {
  limb limbs[LIMBS];
} mantissa;

#define m_is_zero WIDTH_NAME(m_is_zero)
#define m_less WIDTH_NAME(m_less)
#define m_add WIDTH_NAME(m_add)
#define m_sub WIDTH_NAME(m_sub)
#define m_left WIDTH_NAME(m_left)
#define m_right WIDTH_NAME(m_right)
#define m_low_product WIDTH_NAME(m_low_product)

bool m_is_zero(mantissa);
bool m_less(mantissa, mantissa);
mantissa m_add(mantissa, mantissa);
mantissa m_sub(mantissa, mantissa);
mantissa m_left(mantissa, unsigned by);
mantissa m_right(mantissa, unsigned by);
mantissa m_low_product(mantissa, mantissa);

static inline mantissa m_or_low(mantissa a, uint32_t bits) {
  a.limbs[0] |= bits;
  if (LIMB_BITS == 16) {
    a.limbs[1] |= bits >> 16;
  }
  return a;
}

static inline uint32_t m_word(const limb *at) {
  return LIMB_BITS == 16 ? at[0] | (uint32_t)at[1] << 16 : at[0];
}

static inline mantissa m_of(uint32_t small) { return m_or_low((mantissa){{0}}, small); }
static inline uint32_t m_low(mantissa a) { return m_word(a.limbs); }
static inline uint32_t m_high(mantissa a) { return m_word(a.limbs + LIMBS - 32 / LIMB_BITS); }
#endif

#define m_product WIDTH_NAME(m_product)
#define m_over WIDTH_NAME(m_over)
#define m_sticky_right WIDTH_NAME(m_sticky_right)
#define m_window WIDTH_NAME(m_window)

/* The upper half of a product. */
mantissa m_product(mantissa, mantissa);

/* Divides by a small number above 1. The result may be one too low. */
mantissa m_over(mantissa, unsigned);

/* Sets the lowest bit if any is shifted out. */
mantissa m_sticky_right(mantissa, unsigned by);

/* The bits of a table of words from an offset on. Zeros lie before the table. */
mantissa m_window(const uint32_t *words, int from);

static inline bool m_top(mantissa a) { return m_high(a) >> 31; }
static inline bool m_same(mantissa a, mantissa b) { return m_is_zero(m_sub(a, b)); }
static inline mantissa m_bit(unsigned position) { return m_left(m_of(1), position); }
static inline mantissa m_negate(mantissa a) { return m_sub(m_of(0), a); }
