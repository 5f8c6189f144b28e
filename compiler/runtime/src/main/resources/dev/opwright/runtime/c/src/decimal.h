/* Decimal numbers of many digits, for exact conversion to and from binary. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* The value is the limbs, as a whole number in base 10,000, times ten to the exponent. A digit's
   position is its power of ten. */
struct decimal {
  /* The least significant is first, and the last is not zero. */
  uint16_t *limbs;
  int capacity, count, exponent;
  /* Whether digits were lost for lack of room. */
  bool inexact;
};

/* Enough for every number of a binary format, and for each point halfway between two of them. */
#define DECIMAL_LIMBS(binary_digits) ((binary_digits) == 24 ? 32 : (binary_digits) == 53 ? 196 : 2896)

/* Multiplies the whole number by at most 2^17, and adds to it. */
void __decimal_multiply(struct decimal *, uint32_t factor, unsigned addend);

/* Multiplies by two to a power. */
void __decimal_scale(struct decimal *, int power);

int __decimal_digit(const struct decimal *, int position);

/* The positions of the first and of the last digit that is not zero; 0 if there is none. */
int __decimal_first(const struct decimal *);
int __decimal_last(const struct decimal *);

/* Rounds so that no digit lies below a position. A tie goes to the even digit. */
void __decimal_round(struct decimal *, int position);
