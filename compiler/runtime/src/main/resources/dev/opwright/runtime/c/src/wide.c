#include "wide.h"

wide w_make(bool negative, mantissa m, int exponent) {
  if (m_is_zero(m)) {
    return w_special(FP_ZERO, negative);
  }
  for (; !(m_high(m) >> 24); exponent -= 8) {
    m = m_left(m, 8);
  }
  for (; !m_top(m); exponent--) {
    m = m_add(m, m);
  }
  return (wide){m, exponent, negative, FP_NORMAL};
}

wide w_of(int32_t n) { return w_make(n < 0, m_left(m_of(n < 0 ? -(uint32_t)n : (uint32_t)n), BITS - 32), 32); }

bool w_smaller(wide a, wide b) {
  if (a.kind != FP_NORMAL || b.kind != FP_NORMAL) {
    return a.kind != b.kind && (a.kind == FP_ZERO || b.kind == FP_INFINITE);
  }
  return a.exponent != b.exponent ? a.exponent < b.exponent : m_less(a.m, b.m);
}

wide w_add(wide a, wide b) {
  if (a.kind == FP_NAN || b.kind == FP_NAN) {
    return w_special(FP_NAN, false);
  }
  if (w_smaller(a, b)) {
    wide larger = b;
    b = a;
    a = larger;
  }
  if (a.kind == b.kind && a.kind != FP_NORMAL && a.negative != b.negative) {
    return w_special(a.kind == FP_ZERO ? FP_ZERO : FP_NAN, false);
  }
  if (a.kind != FP_NORMAL || b.kind != FP_NORMAL) {
    return a;
  }
  mantissa part = m_sticky_right(b.m, (unsigned)a.exponent - b.exponent);
  if (a.negative != b.negative) {
    return w_make(a.negative && !m_same(a.m, part), m_sub(a.m, part), a.exponent);
  }
  a.m = m_add(a.m, part);
  if (m_less(a.m, part)) {
    a.m = m_or_low(m_add(m_right(a.m, 1), m_bit(BITS - 1)), m_low(a.m) & 1);
    a.exponent++;
  }
  return a;
}

/* The product of two numbers of which one is not FP_NORMAL. */
static wide special_product(int a, int b, bool negative) {
  bool invalid = a == FP_NAN || b == FP_NAN || (a != b && a != FP_NORMAL && b != FP_NORMAL);
  return invalid ? w_special(FP_NAN, false) : w_special(a == FP_NORMAL ? b : a, negative);
}

wide w_mul(wide a, wide b) {
  bool negative = a.negative != b.negative;
  if (a.kind != FP_NORMAL || b.kind != FP_NORMAL) {
    return special_product(a.kind, b.kind, negative);
  }
  mantissa product = m_or_low(m_product(a.m, b.m), !m_is_zero(m_low_product(a.m, b.m)));
  return w_make(negative, product, a.exponent + b.exponent);
}

wide w_div(wide a, wide b) {
  bool negative = a.negative != b.negative;
  if (a.kind != FP_NORMAL || b.kind != FP_NORMAL) {
    int inverse = b.kind == FP_ZERO ? FP_INFINITE : b.kind == FP_INFINITE ? FP_ZERO : b.kind;
    return special_product(a.kind, inverse, negative);
  }
  mantissa quotient = m_of(0), rest = a.m;
  bool carry = false;
  for (int words = BITS / 32; words; words--) {
    uint32_t word = 0;
    for (int bits = 32; bits; bits--) {
      word *= 2;
      if (carry || !m_less(rest, b.m)) {
        rest = m_sub(rest, b.m);
        word++;
      }
      carry = m_top(rest);
      rest = m_add(rest, rest);
    }
    quotient = m_or_low(m_left(quotient, 32), word);
  }
  return w_make(negative, m_or_low(quotient, carry || !m_is_zero(rest)), a.exponent - b.exponent + 1);
}

/* Each step finds one bit. Two bits of room at the top keep the remainder from overflowing. */
wide w_sqrt(wide x) {
  if (x.kind != FP_NORMAL || x.negative) {
    return x.negative && x.kind != FP_ZERO ? w_special(FP_NAN, false) : x;
  }
  int odd = x.exponent & 1;
  mantissa rest = m_sticky_right(x.m, 1 + odd), twice_root = m_of(0);
  for (mantissa bit = m_bit(BITS - 3); !m_is_zero(bit); bit = m_right(bit, 1)) {
    mantissa trial = m_add(twice_root, bit);
    if (!m_less(rest, trial)) {
      rest = m_sub(rest, trial);
      twice_root = m_add(trial, bit);
    }
    rest = m_add(rest, rest);
  }
  return w_make(false, m_or_low(twice_root, !m_is_zero(rest)), (x.exponent + odd) / 2 + 1);
}

int32_t w_nearest(wide x) {
  int32_t size = x.kind != FP_NORMAL || x.exponent < 0 ? 0 : ((m_high(x.m) >> (31 - x.exponent)) + 1) / 2;
  return x.negative ? -size : size;
}

wide w_unpack(mantissa encoding, int exponent_bits) {
  int most = (1u << exponent_bits) - 1, field = m_high(encoding) >> (31 - exponent_bits) & most;
  mantissa fraction = m_left(encoding, 1 + exponent_bits);
  bool negative = m_top(encoding);
  if (field == most) {
    return w_special(m_is_zero(fraction) ? FP_INFINITE : FP_NAN, negative);
  }
  return field ? (wide){m_add(m_right(fraction, 1), m_bit(BITS - 1)), field - most / 2 + 1, negative, FP_NORMAL}
               : w_make(negative, fraction, 1 - most / 2);
}

mantissa w_pack(wide x, int exponent_bits, int digits) {
  uint32_t most = (1u << exponent_bits) - 1, top = 0;
  int32_t field = (int32_t)x.exponent + (int32_t)most / 2 - 1;
  mantissa fraction = m_of(0);
  if (x.kind == FP_NAN) {
    top = 2 * most + 1;
  } else if (x.kind == FP_INFINITE || (x.kind == FP_NORMAL && field >= (int32_t)most)) {
    top = 2 * most;
  } else if (x.kind == FP_NORMAL) {
    /* The leading digit, and any carry from rounding, add to the exponent's field. */
    top = field < 1 ? 0 : 2 * (field - 1);
    fraction = m_sticky_right(x.m, BITS - digits - 2 + (field < -BITS ? BITS : field < 1 ? 1 - field : 0));
    fraction = m_right(m_add(fraction, m_of(1 + (m_low(fraction) >> 2 & 1))), 2);
    fraction = m_left(fraction, BITS - digits - exponent_bits);
  }
  top = top << (30 - exponent_bits) | (uint32_t)x.negative << 31;
  return m_add(m_left(m_of(top), BITS - 32), fraction);
}
