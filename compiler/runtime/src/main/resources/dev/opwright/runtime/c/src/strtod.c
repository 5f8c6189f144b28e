/* Reads a number of one floating type, correctly rounded from any number of digits. */
#include <stdlib.h>

#include "decimal.h"
#include "real.h"
#include "source.h"

/* Beyond the range of every format. */
#define FAR 20000

static int clamp(int32_t power) { return power < -FAR ? -FAR : power > FAR ? FAR : power; }

static bool take_word(struct source *in, const char *word) {
  for (; *word; word++) {
    if (!take_if(in, *word)) {
      return false;
    }
  }
  in->accepted = in->taken;
  return true;
}

static int32_t read_exponent(struct source *in, char mark) {
  int32_t power = 0;
  if (in->accepted != in->taken || !take_if(in, mark)) {
    return 0;
  }
  bool negative = take_sign(in);
  for (int digit; (digit = take_digit(in, 10)) >= 0; in->accepted = in->taken) {
    power = power < 100000000 ? power * 10 + digit : power;
  }
  return negative ? -power : power;
}

/* The digits of a number, with one point among them. */
struct digits {
  int base;
  bool any, past_point;
};

static int next_digit(struct source *in, struct digits *digits) {
  if (!digits->past_point && take_if(in, '.')) {
    digits->past_point = true;
    in->accepted = digits->any ? in->taken : in->accepted;
  }
  int digit = take_digit(in, digits->base);
  if (digit >= 0) {
    digits->any = true;
    in->accepted = in->taken;
  }
  return digit;
}

static wide read_hexadecimal(struct source *in) {
  struct digits digits = {16, false, false};
  mantissa m = m_of(0);
  int32_t power = BITS;
  for (int digit; (digit = next_digit(in, &digits)) >= 0;) {
    bool full = m_high(m) >> 28;
    m = full ? m_or_low(m, digit != 0) : m_or_low(m_left(m, 4), digit);
    power += 4 * (full - digits.past_point);
  }
  return w_make(false, m, clamp(power + read_exponent(in, 'p')));
}

/* Scales by a power of two so that the whole part nearly fills a mantissa. */
static wide to_binary(struct decimal *d) {
  enum { MOST_DIGITS = (1L << (EXPONENT_BITS - 1)) * 31 / 100 + DIGITS };
  int digits = __decimal_first(d) + 1;
  if (!d->count || digits > MOST_DIGITS || digits < -MOST_DIGITS) {
    return w_make(false, m_of(d->count), digits > 0 ? FAR : -FAR);
  }
  /* The factor is log2(10) in 16 binary places. */
  int exponent = (digits * INT32_C(217706) >> 16) + 2;
  __decimal_scale(d, BITS - exponent);
  mantissa m = m_of(0);
  for (int position = __decimal_first(d); position >= 0; position--) {
    m = m_add(m_add(m_left(m, 3), m_add(m, m)), m_of(__decimal_digit(d, position)));
  }
  return w_make(false, m_or_low(m, d->inexact || __decimal_last(d) < 0), exponent);
}

static wide read_decimal(struct source *in, bool after_zero) {
  struct digits digits = {10, after_zero, false};
  uint16_t limbs[DECIMAL_LIMBS(DIGITS)];
  struct decimal d = {limbs, sizeof limbs / sizeof *limbs, 0, 0, false};
  int32_t power = 0;
  for (int digit; (digit = next_digit(in, &digits)) >= 0;) {
    if (d.count < d.capacity) {
      __decimal_multiply(&d, 10, digit);
    } else {
      d.inexact |= digit != 0;
      power++;
    }
    power -= digits.past_point;
  }
  d.exponent = clamp(power + (digits.any ? read_exponent(in, 'e') : 0));
  return to_binary(&d);
}

static wide read_magnitude(struct source *in) {
  int32_t first = peek(in) | 0x20;
  if (first == 'i' && take_word(in, "inf")) {
    take_word(in, "inity");
    return w_special(FP_INFINITE, false);
  }
  if (first == 'n' && take_word(in, "nan")) {
    if (take_if(in, '(')) {
      while (take_digit(in, 36) >= 0 || take_if(in, '_')) {
      }
      take_word(in, ")");
    }
    return w_special(FP_NAN, false);
  }
  if (first == 'i' || first == 'n') {
    return w_special(FP_ZERO, false);
  }
  bool zero = take_word(in, "0");
  return zero && take_if(in, 'x') ? read_hexadecimal(in) : read_decimal(in, zero);
}

#define READ_REAL PICK(NAME(__read_real), NAME(__wide_read_real))

real READ_REAL(struct source *in) {
  size_t start = in->taken;
  bool negative = take_sign(in);
  wide x = read_magnitude(in);
  return result_of(w_signed(x, negative && in->accepted > start), x.kind);
}

#if REAL == 1
#define CONVERT PICK(strtof, wcstof)
#elif REAL == 2
#define CONVERT PICK(strtod, wcstod)
#else
#define CONVERT PICK(strtold, wcstold)
#endif

real CONVERT(const letter *restrict text, letter **restrict end) {
  struct source in = string_source(text);
  skip_space(&in);
  real value = READ_REAL(&in);
  if (end) {
    *end = (letter *)text + in.accepted;
  }
  return value;
}

#if REAL == 2 && !defined WIDE
double atof(const char *text) { return strtod(text, NULL); }
#endif
