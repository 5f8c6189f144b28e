/* Text that numbers are read from, one character ahead: a string or a stream. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "letter.h"

struct source {
  const letter *text;
  /* Null for a string. `read` then is too, so that strtol takes no stream code. */
  FILE *file;
  int32_t (*read)(FILE *);
  /* The character ahead, or EOF, or UNREAD. */
  int32_t ahead;
  /* How many characters have been taken, and how many may be. */
  size_t taken, limit;
  /* The value of `taken` when what had been read was last a whole number. */
  size_t accepted;
};

enum { UNREAD = -2 };

#define SOURCE_NAME(name) PICK(__##name, __wide_##name)

static inline struct source string_source(const letter *text) {
  return (struct source){text, NULL, NULL, UNREAD, 0, SIZE_MAX, 0};
}

/* The next character, which is not taken yet; EOF at the end and at the limit. */
#define peek SOURCE_NAME(peek)
int32_t peek(struct source *);

static inline void take(struct source *in) {
  in->taken++;
  in->ahead = UNREAD;
}

/* Takes the next character if it is this one, or its capital. */
#define take_if SOURCE_NAME(take_if)
bool take_if(struct source *, char);

/* Takes the next character if it is a digit, and gives its value; else -1. */
#define take_digit SOURCE_NAME(take_digit)
int take_digit(struct source *, int base);

/* Takes a sign if there is one, and tells whether it is a minus. */
#define take_sign SOURCE_NAME(take_sign)
bool take_sign(struct source *);

#define skip_space SOURCE_NAME(skip_space)
void skip_space(struct source *);

static inline bool is_space(int32_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/* These read as strtoul and strtod do, after the space. */
unsigned long SOURCE_NAME(read_long)(struct source *, int base, bool is_signed);
unsigned long long SOURCE_NAME(read_long_long)(struct source *, int base, bool is_signed);
float PICK(__read_realf, __wide_read_realf)(struct source *);
double PICK(__read_real, __wide_read_real)(struct source *);
long double PICK(__read_reall, __wide_read_reall)(struct source *);
