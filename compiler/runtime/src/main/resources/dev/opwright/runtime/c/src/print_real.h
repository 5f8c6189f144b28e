/* The part of printf.c for floating point. It works on a number's bits, and so needs no floating
   arithmetic. */
#include "decimal.h"

/* A number's bytes, the least significant first. Gives their count. */
static int next_real(va_list *list, const struct conversion *c, unsigned char *bytes) {
  union {
    widest longer;
    double plain;
    unsigned char bytes[sizeof(widest)];
  } value;
  int size = sizeof(double);
  if (sizeof(widest) > sizeof(double) && c->flags & LONG_DOUBLE) {
    value.longer = va_arg(*list, widest);
    size = sizeof(widest);
  } else {
    value.plain = va_arg(*list, double);
  }
  for (int i = 0; i < size; i++) {
    bytes[i] = value.bytes[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? size - 1 - i : i];
  }
  return size;
}

/* A finite number is its bytes, as a whole number, times two to `exponent - fraction_bits`. */
struct binary {
  unsigned char bytes[sizeof(widest)];
  int fraction_bits, exponent;
  bool zero;
};

static unsigned bit(const struct binary *x, int at) { return at >= 0 && x->bytes[at / 8] >> at % 8 & 1; }

static unsigned nibble(const struct binary *x, int lowest) {
  return bit(x, lowest + 3) << 3 | bit(x, lowest + 2) << 2 | bit(x, lowest + 1) << 1 | bit(x, lowest);
}

static bool has_bits_below(const struct binary *x, int end) {
  while (end > 0 && !bit(x, end - 1)) {
    end--;
  }
  return end > 0;
}

#define EXPONENT_ROOM 8

/* Writes such as `e+05` at the end of the room, and gives its start. */
static char *spell_exponent(char room[EXPONENT_ROOM], char mark, int exponent, int least_digits) {
  char *at = room + EXPONENT_ROOM;
  for (unsigned rest = exponent < 0 ? -exponent : exponent; rest || least_digits > 0; rest /= 10) {
    *--at = '0' + rest % 10;
    least_digits--;
  }
  *--at = exponent < 0 ? '-' : '+';
  *--at = mark;
  return at;
}

static void close_real(struct sink *out, const char *exponent, const char *end, int padding) {
  while (exponent != end) {
    put(out, *exponent++);
  }
  repeat(out, ' ', padding);
}

static void put_hexadecimal(struct sink *out, const struct conversion *c, const char *prefix,
                            struct binary *x) {
  int places = c->precision, needed = 0;
  while (has_bits_below(x, x->fraction_bits - 4 * needed)) {
    needed++;
  }
  if (places == ABSENT) {
    places = needed;
  } else if (places < needed) {
    int last = x->fraction_bits - 4 * places;
    if (bit(x, last - 1) && (bit(x, last) || has_bits_below(x, last - 1))) {
      unsigned carry = 1 << last % 8;
      for (unsigned char *byte = x->bytes + last / 8; carry; carry >>= 8) {
        *byte = carry += *byte;
        byte++;
      }
    }
  }
  char room[EXPONENT_ROOM], *end = room + EXPONENT_ROOM;
  char *exponent = spell_exponent(room, c->name + 'p' - 'a', x->zero ? 0 : x->exponent, 1);
  bool point = places || c->flags & ALTERNATE;
  int padding = open_field(out, c, prefix, 0, (size_t)places + 1 + point + (end - exponent));
  put(out, '0' + nibble(x, x->fraction_bits));
  repeat(out, '.', point);
  for (int i = 0; i < places; i++) {
    put(out, digit_for(i < needed ? nibble(x, x->fraction_bits - 4 * (i + 1)) : 0, c));
  }
  close_real(out, exponent, end, padding);
}

/* No number has a digit so far from its first one. */
#define BEYOND_DIGITS 20000

static void put_decimal(struct sink *out, const struct conversion *c, const char *prefix,
                        const struct binary *x) {
  uint16_t limbs[DECIMAL_LIMBS(WIDEST_DIGITS)];
  struct decimal d = {limbs, sizeof limbs / sizeof *limbs, 0, 0, false};
  int lowest = 0;
  while (lowest < x->fraction_bits / 8 && !x->bytes[lowest]) {
    lowest++;
  }
  for (int i = x->fraction_bits / 8; i >= lowest; i--) {
    __decimal_multiply(&d, 256, x->bytes[i]);
  }
  __decimal_scale(&d, x->zero ? 0 : x->exponent - x->fraction_bits + 8 * lowest);

  char style = c->name | 0x20;
  int places = c->precision == ABSENT ? 6 : c->precision;
  places -= style == 'g' && places;
  if (places < BEYOND_DIGITS) {
    __decimal_round(&d, (style == 'f' ? 0 : __decimal_first(&d)) - places);
  }
  int first = __decimal_first(&d);
  bool scientific = style == 'e' || (style == 'g' && (first < -4 || first > places));
  int units = scientific ? first : 0;
  if (style == 'g') {
    places = c->flags & ALTERNATE ? places - (first - units) : units - __decimal_last(&d);
    places = places < 0 ? 0 : places;
  }
  first = first < units ? units : first;

  char room[EXPONENT_ROOM], *end = room + EXPONENT_ROOM;
  char *exponent = scientific ? spell_exponent(room, 'E' | (c->name & 0x20), first, 2) : end;
  bool point = places || c->flags & ALTERNATE;
  int padding = open_field(out, c, prefix, 0, (size_t)places + (first - units + 1) + point + (end - exponent));
  for (; first >= units; first--) {
    put(out, '0' + __decimal_digit(&d, first));
  }
  repeat(out, '.', point);
  for (; places && first >= d.exponent; places--) {
    put(out, '0' + __decimal_digit(&d, first--));
  }
  repeat(out, '0', places);
  close_real(out, exponent, end, padding);
}

static void put_real(struct sink *out, struct conversion *c, va_list *list) {
  if (!FIELDS) {
    c->precision = ABSENT;
  }
  struct binary x;
  int size = next_real(list, c, x.bytes), exponent_bits = size == 4 ? 8 : size == 8 ? 11 : 15;
  /* The sign and the exponent lie in the top two bytes. */
  unsigned top = (unsigned)x.bytes[size - 1] << 8 | x.bytes[size - 2], unit = 0x8000u >> exponent_bits;
  int field = (top & 0x7FFF) / unit, bias = (1 << (exponent_bits - 1)) - 1;
  x.fraction_bits = 8 * size - 1 - exponent_bits;
  x.exponent = (field ? field : 1) - bias;
  x.bytes[size - 1] = 0;
  x.bytes[size - 2] = (top & (unit - 1)) | (field ? unit : 0);
  bool has_fraction = has_bits_below(&x, x.fraction_bits);
  x.zero = !field && !has_fraction;

  char prefix[4] = "", *mark = write_sign(prefix, c, top >> 15);
  if (field == 2 * bias + 1) {
    c->flags &= ~ZEROS;
    put_field(out, c, prefix, 0, &"INFNANinfnan"[(c->name & 0x20 ? 6 : 0) + 3 * has_fraction], 3);
  } else if ((c->name | 0x20) == 'a') {
    *mark++ = '0';
    *mark = c->name + 'x' - 'a';
    put_hexadecimal(out, c, prefix, &x);
  } else {
    put_decimal(out, c, prefix, &x);
  }
}
