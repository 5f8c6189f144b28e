#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "source.h"

/* Defines the reader for one type, and the function that applies it to a string. */
#define DEFINE_READER(read, convert, type)                                           \
  type read(struct source *in, int base, bool is_signed) {                           \
    bool negative = take_sign(in), overflows = false;                                \
    base = take_prefix(in, base);                                                    \
    type value = 0, most = is_signed ? (type)-1 / 2 + negative : (type)-1;           \
    for (int digit; (digit = take_digit(in, base)) >= 0; in->accepted = in->taken) { \
      overflows |= value > (type)-1 / 128 && value > (most - digit) / base;          \
      value = value * base + digit;                                                  \
    }                                                                                \
    if (overflows) {                                                                 \
      errno = ERANGE;                                                                \
      return most;                                                                   \
    }                                                                                \
    return negative ? -value : value;                                                \
  }                                                                                  \
                                                                                     \
  static type convert(const letter *text, letter **end, int base, bool is_signed) {  \
    struct source in = string_source(text);                                          \
    type value = 0;                                                                  \
    if (base < 0 || base == 1 || base > 36) {                                        \
      errno = EINVAL;                                                                \
    } else {                                                                         \
      skip_space(&in);                                                               \
      value = read(&in, base, is_signed);                                            \
    }                                                                                \
    if (end) {                                                                       \
      *end = (letter *)text + in.accepted;                                           \
    }                                                                                \
    return value;                                                                    \
  }

/* Gives the base that holds after a leading `0` or `0x`. */
static int take_prefix(struct source *in, int base) {
  if ((!base || base == 16) && take_if(in, '0')) {
    in->accepted = in->taken;
    return take_if(in, 'x') || base ? 16 : 8;
  }
  return base ? base : 10;
}

DEFINE_READER(SOURCE_NAME(read_long), to_long, unsigned long)
DEFINE_READER(SOURCE_NAME(read_long_long), to_long_long, unsigned long long)

#define DEFINE_CONVERSION(type, ending, convert, is_signed)                                         \
  type PICK(str##ending, wcs##ending)(const letter *restrict text, letter **restrict end, int base) { \
    return convert(text, end, base, is_signed);                                                     \
  }

DEFINE_CONVERSION(long, tol, to_long, true)
DEFINE_CONVERSION(unsigned long, toul, to_long, false)
DEFINE_CONVERSION(long long, toll, to_long_long, true)
DEFINE_CONVERSION(unsigned long long, toull, to_long_long, false)
DEFINE_CONVERSION(intmax_t, toimax, to_long_long, true)
DEFINE_CONVERSION(uintmax_t, toumax, to_long_long, false)

#ifndef WIDE
long atol(const char *text) { return to_long(text, NULL, 10, true); }

long long atoll(const char *text) { return to_long_long(text, NULL, 10, true); }

/* On its own, since it is the only conversion that many small programs use. */
int atoi(const char *text) {
  while (is_space(*text)) {
    text++;
  }
  bool negative = *text == '-';
  unsigned value = 0;
  for (text += negative || *text == '+'; (unsigned)*text - '0' < 10; text++) {
    value = value * 10 + (*text - '0');
  }
  return negative ? -value : value;
}
#endif
