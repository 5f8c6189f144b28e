#include "mantissa.h"

#ifdef SCALAR_MANTISSA
mantissa m_product(mantissa a, mantissa b) {
#if BITS == 32 && __SIZEOF_POINTER__ > 2
  return (uint64_t)a * b >> 32;
#else
  enum { HALF = BITS / 2 };
  const mantissa low = (mantissa)-1 >> HALF;
  mantissa first = (a >> HALF) * (b & low) + ((a & low) * (b & low) >> HALF);
  mantissa second = (a & low) * (b >> HALF) + (first & low);
  return (a >> HALF) * (b >> HALF) + (first >> HALF) + (second >> HALF);
#endif
}

#define RECIPROCALS(n) \
  (mantissa)-1 / (n), (mantissa)-1 / (n + 1), (mantissa)-1 / (n + 2), (mantissa)-1 / (n + 3)

/* No series at these widths has more terms than this table allows for. */
mantissa m_over(mantissa a, unsigned n) {
  static const mantissa reciprocals[] = {
      RECIPROCALS(2),  RECIPROCALS(6),  RECIPROCALS(10), RECIPROCALS(14),
#if BITS == 64
      RECIPROCALS(18), RECIPROCALS(22), RECIPROCALS(26), RECIPROCALS(30),
#endif
  };
  return m_product(a, reciprocals[n - 2]);
}
#else
bool m_is_zero(mantissa a) {
  limb any = 0;
  for (int i = 0; i < LIMBS; i++) {
    any |= a.limbs[i];
  }
  return !any;
}

bool m_less(mantissa a, mantissa b) {
  int i = LIMBS - 1;
  while (i && a.limbs[i] == b.limbs[i]) {
    i--;
  }
  return a.limbs[i] < b.limbs[i];
}

mantissa m_add(mantissa a, mantissa b) {
  two_limbs sum = 0;
  for (int i = 0; i < LIMBS; i++) {
    a.limbs[i] = sum = (sum >> LIMB_BITS) + a.limbs[i] + b.limbs[i];
  }
  return a;
}

mantissa m_sub(mantissa a, mantissa b) {
  two_limbs difference = 0;
  for (int i = 0; i < LIMBS; i++) {
    a.limbs[i] = difference = (two_limbs)a.limbs[i] - b.limbs[i] - (difference >> LIMB_BITS & 1);
  }
  return a;
}

mantissa m_left(mantissa a, unsigned by) {
  mantissa result = {{0}};
  limb below = 0;
  for (unsigned from = 0, to = by / LIMB_BITS; to < LIMBS; from++, to++) {
    result.limbs[to] = a.limbs[from] << by % LIMB_BITS | below >> 1 >> ~by % LIMB_BITS;
    below = a.limbs[from];
  }
  return result;
}

mantissa m_right(mantissa a, unsigned by) {
  mantissa result = {{0}};
  limb above = 0;
  for (int from = LIMBS - 1, to = from - (int)(by / LIMB_BITS); to >= 0; from--, to--) {
    result.limbs[to] = a.limbs[from] >> by % LIMB_BITS | (limb)(above << 1) << ~by % LIMB_BITS;
    above = a.limbs[from];
  }
  return result;
}

union product {
  limb limbs[2 * LIMBS];
  mantissa halves[2];
};

static void multiply(union product *result, const mantissa *a, const mantissa *b) {
  *result = (union product){{0}};
  for (int i = 0; i < LIMBS; i++) {
    limb factor = a->limbs[i], carry = 0, *row = result->limbs + i;
    for (int j = 0; factor && j < LIMBS; j++) {
      two_limbs sum = (two_limbs)factor * b->limbs[j] + row[j] + carry;
      row[j] = sum;
      carry = sum >> LIMB_BITS;
    }
    row[LIMBS] = carry;
  }
}

mantissa m_low_product(mantissa a, mantissa b) {
  union product whole;
  multiply(&whole, &a, &b);
  return whole.halves[0];
}

mantissa m_product(mantissa a, mantissa b) {
  union product whole;
  multiply(&whole, &a, &b);
  return whole.halves[1];
}

/* Half a limb at a time, so that the processor's own division will do. */
mantissa m_over(mantissa a, unsigned n) {
  enum { HALF = LIMB_BITS / 2 };
  limb rest = 0;
  for (int i = LIMBS - 1; i >= 0; i--) {
    limb upper = rest << HALF | a.limbs[i] >> HALF;
    limb lower = upper % n << HALF | (a.limbs[i] & (((limb)1 << HALF) - 1));
    rest = lower % n;
    a.limbs[i] = upper / n << HALF | lower / n;
  }
  return a;
}
#endif

mantissa m_sticky_right(mantissa a, unsigned by) {
  return m_or_low(m_right(a, by), !m_is_zero(by < BITS ? m_left(a, BITS - by) : a));
}

mantissa m_window(const uint32_t *words, int from) {
  mantissa result = m_of(0);
  unsigned skipped = from & 31;
  for (int i = from >> 5, end = i + BITS / 32; i < end; i++) {
    uint32_t upper = i < 0 ? 0 : words[i] << skipped;
    uint32_t lower = i < -1 || !skipped ? 0 : words[i + 1] >> (32 - skipped);
    result = m_or_low(m_left(result, 32), upper | lower);
  }
  return result;
}
