#include "decimal.h"

#define BASE 10000

static const uint16_t powers[] = {1, 10, 100, 1000};

static void append(struct decimal *d, uint16_t limb) {
  if (d->count == d->capacity) {
    d->inexact |= d->limbs[0] != 0;
    d->exponent += 4;
    d->count--;
    for (int i = 0; i < d->count; i++) {
      d->limbs[i] = d->limbs[i + 1];
    }
  }
  d->limbs[d->count++] = limb;
}

void __decimal_multiply(struct decimal *d, uint32_t factor, unsigned addend) {
  uint32_t carry = addend;
  for (uint16_t *limb = d->limbs, *end = limb + d->count; limb != end; limb++) {
    uint32_t product = *limb * factor + carry;
    carry = product / BASE;
    *limb = product - carry * BASE;
  }
  for (; carry; carry /= BASE) {
    append(d, carry % BASE);
  }
}

void __decimal_scale(struct decimal *d, int power) {
  while (power) {
    uint32_t factor = 1;
    for (; power > 0 && factor < UINT32_C(1) << 17; power--) {
      factor *= 2;
    }
    for (; power < 0 && factor < 78125; power++) {
      factor *= 5;
      d->exponent--;
    }
    __decimal_multiply(d, factor, 0);
  }
}

int __decimal_digit(const struct decimal *d, int position) {
  unsigned at = (unsigned)position - d->exponent;
  return at / 4 < (unsigned)d->count ? d->limbs[at / 4] / (unsigned)powers[at % 4] % 10 : 0;
}

static int find_digit(const struct decimal *d, int position, int step) {
  if (!d->count) {
    return 0;
  }
  while (!__decimal_digit(d, position)) {
    position += step;
  }
  return position;
}

int __decimal_first(const struct decimal *d) { return find_digit(d, d->exponent + 4 * d->count, -1); }

int __decimal_last(const struct decimal *d) { return find_digit(d, d->exponent, 1); }

void __decimal_round(struct decimal *d, int position) {
  if (position <= d->exponent) {
    return;
  }
  int dropped = __decimal_digit(d, position - 1);
  bool up = dropped > 5 || (dropped == 5 && (__decimal_last(d) < position - 1 ||
                                             __decimal_digit(d, position) & 1));
  unsigned at = position - d->exponent, carry = up ? powers[at % 4] : 0;
  for (int i = 0; i < d->count; i++) {
    unsigned limb = (unsigned)i < at / 4 ? 0 : d->limbs[i];
    if ((unsigned)i == at / 4) {
      limb -= limb % powers[at % 4];
    }
    if ((unsigned)i >= at / 4) {
      limb += carry;
      carry = limb >= BASE;
    }
    d->limbs[i] = limb >= BASE ? limb - BASE : limb;
  }
  if (carry) {
    append(d, carry);
  }
  while (d->count && !d->limbs[d->count - 1]) {
    d->count--;
  }
}
