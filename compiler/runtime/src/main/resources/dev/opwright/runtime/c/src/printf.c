/* The printf family. It is compiled with just the parts that a program needs.

   With FOREIGN_LONG it serves Modula-2 and IL, whose `%d` takes 32 bits, whose `%ld` takes that many
   bytes, and whose `%Lf` takes a double. */
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "letter.h"
#include "stream.h"

#ifdef FOREIGN_LONG
#define JOIN(size, name) __long##size##_##name
#define FOREIGN(size, name) JOIN(size, name)
#define NAME(narrow, wide) FOREIGN(FOREIGN_LONG, narrow)
#define INT_BYTES 4
#define LONG_BYTES FOREIGN_LONG
#else
#define NAME PICK
#define INT_BYTES sizeof(int)
#define LONG_BYTES sizeof(long)
#endif

/* IL passes a list of arguments by its address, and QBE's own lists take up to 32 bytes. */
#ifdef FOREIGN_LONG
typedef struct {
  va_list list;
  char spare[sizeof(void *) == 8 ? 24 : 1];
} argument_list;
typedef argument_list *passed_list;
#define PASSED(arguments) (&(arguments))
#define COPY_LIST(to, from) ((to) = *(from))
#else
typedef struct {
  va_list list;
} argument_list;
typedef va_list passed_list;
#define PASSED(arguments) (arguments).list
#define COPY_LIST(to, from) va_copy((to).list, from)
#endif

#ifdef NEEDS_LONG_LONG
typedef unsigned long long whole;
#else
typedef unsigned long whole;
#endif

/* Flags, widths and precisions. */
#ifdef NEEDS_FIELDS
#define FIELDS true
#else
#define FIELDS false
#endif

/* Nearly every program has this code, so its size counts for more than its speed. */
#define SHARED __attribute__((noinline))

/* Output gathers in `text`, which goes to the file when it is full, if there is a file. */
struct sink {
  FILE *file;
  letter *text;
  size_t room, used, total;
  bool failed;
};

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16, LONG = 32, LONG_DOUBLE = 64 };

/* A width or a precision that an argument gives is STAR less that argument's position. */
enum { ABSENT = -1, STAR = -2 };

struct conversion {
  int width, precision;
  /* That of its argument, as in `%2$d`; 0 for the next one. */
  int position;
  unsigned char flags, bytes;
  letter name;
};

static SHARED void drain(struct sink *out) {
  if (out->file) {
#ifdef WIDE
    for (size_t i = 0; i < out->used; i++) {
      out->failed |= fputwc(out->text[i], out->file) == WEOF;
    }
#else
    if (__write_stream(out->file, out->text, out->used) != out->used) {
      out->failed = true;
    }
#endif
    out->used = 0;
  }
}

static SHARED void put(struct sink *out, letter c) {
  if (out->used == out->room) {
    drain(out);
  }
  if (out->used != out->room) {
    out->text[out->used++] = c;
  }
  out->total++;
}

static SHARED void repeat(struct sink *out, char c, int times) {
  for (; times > 0; times--) {
    put(out, c);
  }
}

/* Writes what comes before so many characters: padding, a prefix such as a sign, and zeros. Gives
   the padding that is to follow them. */
static int open_field(struct sink *out, const struct conversion *c, const char *prefix, int zeros,
                      size_t length) {
  int padding = 0;
  if (FIELDS) {
    for (const char *at = prefix; *at; at++) {
      length++;
    }
    length += zeros;
    padding = (size_t)c->width > length ? c->width - length : 0;
    if (!(c->flags & LEFT)) {
      if (c->flags & ZEROS) {
        zeros += padding;
      } else {
        repeat(out, ' ', padding);
      }
      padding = 0;
    }
  }
  while (*prefix) {
    put(out, *prefix++);
  }
  if (FIELDS) {
    repeat(out, '0', zeros);
  }
  return padding;
}

static SHARED void put_field(struct sink *out, const struct conversion *c, const char *prefix,
                             int zeros, const char *text, size_t length) {
  int padding = open_field(out, c, prefix, zeros, length);
  for (; length; length--) {
    put(out, *text++);
  }
  if (FIELDS) {
    repeat(out, ' ', padding);
  }
}

/* Gives the place after the sign. */
static char *write_sign(char *at, const struct conversion *c, bool negative) {
  if (negative || (FIELDS && c->flags & (PLUS | SPACE))) {
    *at++ = negative ? '-' : c->flags & PLUS ? '+' : ' ';
  }
  return at;
}

/* Letters have the case of the conversion's name. */
static char digit_for(unsigned value, const struct conversion *c) {
  return value < 10 ? '0' + value : ('A' - 10 + value) | (c->name & 0x20);
}

static whole next_whole(va_list *list, unsigned bytes) {
  bytes = bytes < INT_BYTES ? INT_BYTES : bytes;
  if (sizeof(whole) > sizeof(long) && bytes > sizeof(long)) {
    return va_arg(*list, whole);
  }
  return sizeof(long) > sizeof(int) && bytes > sizeof(int) ? va_arg(*list, unsigned long)
                                                           : va_arg(*list, unsigned);
}

static void *next_pointer(va_list *list) { return (void *)(uintptr_t)next_whole(list, sizeof(void *)); }

static void put_whole(struct sink *out, struct conversion *c, whole value) {
  char digits[8 * sizeof value], *end = digits + sizeof digits, *first = end;
  char prefix[4], *mark = prefix;
  unsigned base = 10;
  whole mask = c->bytes < sizeof value ? ((whole)1 << 8 * c->bytes) - 1 : (whole)-1;
  value &= mask;
  if (c->name == 'd' || c->name == 'i') {
    bool negative = value > mask / 2;
    mark = write_sign(mark, c, negative);
    value = negative ? -value & mask : value;
  } else if (c->name == 'o') {
    base = 8;
  } else if (c->name != 'u') {
    base = (c->name | 0x20) == 'b' ? 2 : 16;
    if (c->name == 'p' && !value) {
      c->flags &= ~ZEROS;
      put_field(out, c, "(nil)", 0, end, 0);
      return;
    }
    if (c->name == 'p') {
      mark = write_sign(mark, c, false);
    }
    if (c->name == 'p' || (FIELDS && c->flags & ALTERNATE && value)) {
      *mark++ = '0';
      *mark++ = c->name == 'p' ? 'x' : c->name;
    }
  }
  *mark = 0;
  /* Division is slow beyond the size of a register, so that is used only as long as it must be. */
  for (; sizeof value > sizeof(size_t) && value > SIZE_MAX; value /= base) {
    *--first = digit_for(value % base, c);
  }
  for (size_t rest = value; rest; rest /= base) {
    *--first = digit_for(rest % base, c);
  }
  if (FIELDS && c->precision != ABSENT) {
    c->flags &= ~ZEROS;
  }
  if ((first == end && (!FIELDS || c->precision)) || (FIELDS && base == 8 && c->flags & ALTERNATE)) {
    *--first = '0';
  }
  int length = end - first;
  put_field(out, c, prefix, FIELDS && c->precision > length ? c->precision - length : 0, first, length);
}

#if defined WIDE || defined NEEDS_WIDE_TEXT
/* Writes text of the other kind of character, or with no sink only measures it. */
static size_t convert(struct sink *out, const void *text, size_t most, bool *failed) {
  size_t length = 0;
#ifdef WIDE
  wchar_t c;
  int used = 0;
  for (const char *at = text; length < most && (used = mbtowc(&c, at, MB_LEN_MAX)) > 0; at += used) {
    length++;
    if (out) {
      put(out, c);
    }
  }
#else
  char bytes[MB_LEN_MAX];
  int used = 0;
  for (const wchar_t *at = text; length < most && *at; at++) {
    if ((used = wctomb(bytes, *at)) < 0 || (size_t)used > most - length) {
      break;
    }
    length += used;
    for (int i = 0; out && i < used; i++) {
      put(out, bytes[i]);
    }
  }
#endif
  *failed |= used < 0;
  return length;
}
#endif

static void put_text(struct sink *out, const struct conversion *c, const void *text) {
  size_t most = FIELDS && c->precision != ABSENT ? (size_t)c->precision : SIZE_MAX, length = 0;
  if (!text) {
    put_field(out, c, most < 6 ? "" : "(null)", 0, "", 0);
    return;
  }
#if defined WIDE || defined NEEDS_WIDE_TEXT
  if (PICK(c->flags & LONG, !(c->flags & LONG))) {
    int padding = open_field(out, c, "", 0, convert(NULL, text, most, &out->failed));
    convert(out, text, most, &out->failed);
    repeat(out, ' ', padding);
    return;
  }
#endif
  const letter *letters = text;
  while (length < most && letters[length]) {
    length++;
  }
#ifdef WIDE
  int padding = open_field(out, c, "", 0, length);
  for (; length; length--) {
    put(out, *letters++);
  }
  repeat(out, ' ', padding);
#else
  put_field(out, c, "", 0, letters, length);
#endif
}

static void put_character(struct sink *out, struct conversion *c, whole code) {
#if defined WIDE || defined NEEDS_WIDE_TEXT
  if (c->flags & LONG && code) {
    c->precision = ABSENT;
    put_text(out, c, (wchar_t[]){code, 0});
    return;
  }
  out->failed |= PICK(false, btowc((unsigned char)code) == WEOF);
#endif
  char byte = code;
  put_field(out, c, "", 0, &byte, 1);
}

#ifdef NEEDS_REALS
#if (defined NEEDS_LONG_DOUBLE && !defined FOREIGN_LONG) || __SIZEOF_LONG_DOUBLE__ == __SIZEOF_DOUBLE__
typedef long double widest;
#define WIDEST_DIGITS LDBL_MANT_DIG
#else
typedef double widest;
#define WIDEST_DIGITS DBL_MANT_DIG
#endif

#include "print_real.h"
#endif

static int parse_number(const letter **at) {
  int value = 0;
  for (; (unsigned)**at - '0' < 10; ++*at) {
    value = value < INT_MAX / 10 ? value * 10 + (**at - '0') : INT_MAX;
  }
  return value;
}

static int parse_position(const letter **at) {
#ifdef NEEDS_POSITIONS
  const letter *end = *at;
  int position = parse_number(&end);
  if (*end == '$') {
    *at = end + 1;
    return position;
  }
#endif
  (void)at;
  return 0;
}

static SHARED int parse_amount(const letter **at) {
  if (**at != '*') {
    return parse_number(at);
  }
  ++*at;
  return STAR - parse_position(at);
}

/* Reads what follows a `%`, and gives the place after it. */
static const letter *parse(const letter *at, struct conversion *c) {
  c->flags = 0;
  if (FIELDS) {
    c->position = parse_position(&at);
    /* In the order of their bits. The last asks for the locale's grouping, which is none. */
    static const char flags[] = "-+ #0'";
    for (int i = 0; flags[i];) {
      if (*at == flags[i++]) {
        c->flags |= 1 << (i - 1) & (LONG - 1);
        at++;
        i = 0;
      }
    }
    c->width = parse_amount(&at);
    c->precision = ABSENT;
    if (*at == '.') {
      at++;
      c->precision = parse_amount(&at);
    }
  }
  c->bytes = INT_BYTES;
  for (;; at++) {
    if (*at == 'h') {
      c->bytes = at[-1] == 'h' ? 1 : 2;
    } else if (*at == 'l') {
      c->bytes = c->flags & LONG ? 8 : LONG_BYTES;
      c->flags |= LONG;
    } else if (*at == 'z' || *at == 't') {
      c->bytes = sizeof(size_t);
    } else if (*at == 'j' || *at == 'L' || *at == 'q') {
      c->bytes = 8;
      c->flags |= LONG_DOUBLE;
    } else {
      break;
    }
  }
  c->name = *at;
  if (c->name == 'p' || c->name == 's') {
    c->bytes = sizeof(void *);
  }
  return at + (*at != 0);
}

static bool is_one_of(letter c, const char *set) {
  while (*set && *set != c) {
    set++;
  }
  return *set;
}

#ifdef NEEDS_POSITIONS
/* Passes over the argument at a position, whose type the format tells. */
static void skip(va_list *list, const letter *format, int position) {
  struct conversion c = {.bytes = INT_BYTES};
  while (*format) {
    struct conversion found;
    if (*format++ == '%' && (format = parse(format, &found), found.position == position)) {
      c = found;
      break;
    }
  }
#ifdef NEEDS_REALS
  if (is_one_of(c.name | 0x20, "aefg")) {
    unsigned char bytes[sizeof(widest)];
    next_real(list, &c, bytes);
    return;
  }
#endif
  next_whole(list, c.name == 'n' ? sizeof(void *) : c.name == 'c' ? INT_BYTES : c.bytes);
}
#endif

/* Makes the argument at a position the next one. */
static void seek(argument_list *own, passed_list arguments, const letter *format, int position) {
#ifdef NEEDS_POSITIONS
  if (position) {
    COPY_LIST(*own, arguments);
    for (int before = 1; before < position; before++) {
      skip(&own->list, format, before);
    }
  }
#endif
  (void)own, (void)arguments, (void)format, (void)position;
}

#ifdef NEEDS_COUNTS
static void store_count(void *place, unsigned bytes, size_t count) {
  switch (bytes) {
    case 1: *(int8_t *)place = count; break;
    case 2: *(int16_t *)place = count; break;
    case 4: *(int32_t *)place = count; break;
    default: *(int64_t *)place = count;
  }
}
#endif

static int print(struct sink *out, const letter *format, passed_list arguments) {
  argument_list own;
  COPY_LIST(own, arguments);
  va_list *list = &own.list;
  out->used = out->total = 0;
  out->failed = false;
  for (const letter *at = format; *at;) {
    if (*at++ != '%') {
      put(out, at[-1]);
      continue;
    }
    struct conversion c;
    at = parse(at, &c);
    if (FIELDS) {
      if (c.width <= STAR) {
        seek(&own, arguments, format, STAR - c.width);
        if ((c.width = next_whole(list, INT_BYTES)) < 0) {
          c.width = -(unsigned)c.width;
          c.flags |= LEFT;
        }
      }
      if (c.precision <= STAR) {
        seek(&own, arguments, format, STAR - c.precision);
        if ((c.precision = next_whole(list, INT_BYTES)) < 0) {
          c.precision = ABSENT;
        }
      }
      seek(&own, arguments, format, c.position);
    }
    if (is_one_of(c.name, "diuxXopbB")) {
      put_whole(out, &c, next_whole(list, c.bytes));
    } else if (c.name == 's') {
      c.flags &= ~ZEROS;
      put_text(out, &c, next_pointer(list));
    } else if (c.name == 'c') {
      c.flags &= ~ZEROS;
      put_character(out, &c, next_whole(list, INT_BYTES));
#ifdef NEEDS_REALS
    } else if (is_one_of(c.name | 0x20, "aefg")) {
      put_real(out, &c, list);
#endif
#ifdef NEEDS_COUNTS
    } else if (c.name == 'n') {
      store_count(next_pointer(list), c.bytes, out->total);
#endif
    } else if (c.name == '%') {
      put(out, '%');
    } else {
      out->failed = true;
      break;
    }
  }
  drain(out);
  return out->failed || out->total > INT_MAX ? -1 : (int)out->total;
}

int NAME(vfprintf, vfwprintf)(FILE *restrict file, const letter *restrict format, passed_list arguments) {
  letter buffer[sizeof(size_t) > 2 ? 80 : 8];
  struct sink out;
  out.file = file;
  out.text = buffer;
  out.room = sizeof buffer / sizeof *buffer;
  return print(&out, format, arguments);
}

int NAME(vsnprintf, vswprintf)(letter *restrict text, size_t size, const letter *restrict format,
                               passed_list arguments) {
  struct sink out;
  out.file = NULL;
  out.text = text;
  out.room = size ? size - 1 : 0;
  int length = print(&out, format, arguments);
  if (size) {
    text[out.used] = 0;
  }
  return PICK(length, (size_t)length < size ? length : -1);
}

int NAME(vprintf, vwprintf)(const letter *restrict format, passed_list arguments) {
  return NAME(vfprintf, vfwprintf)(stdout, format, arguments);
}

/* The body of a variadic function that passes on the arguments after its format. */
#define PASS_ON(function, ...)                           \
  argument_list arguments;                               \
  va_start(arguments.list, format);                      \
  int length = function(__VA_ARGS__, PASSED(arguments)); \
  va_end(arguments.list);                                \
  return length

int NAME(printf, wprintf)(const letter *restrict format, ...) {
  PASS_ON(NAME(vfprintf, vfwprintf), stdout, format);
}

int NAME(fprintf, fwprintf)(FILE *restrict file, const letter *restrict format, ...) {
  PASS_ON(NAME(vfprintf, vfwprintf), file, format);
}

int NAME(snprintf, swprintf)(letter *restrict text, size_t size, const letter *restrict format, ...) {
  PASS_ON(NAME(vsnprintf, vswprintf), text, size, format);
}

#ifndef WIDE
int NAME(vsprintf, )(char *restrict text, const char *restrict format, passed_list arguments) {
  return NAME(vsnprintf, )(text, SIZE_MAX / 2, format, arguments);
}

int NAME(sprintf, )(char *restrict text, const char *restrict format, ...) {
  PASS_ON(NAME(vsprintf, ), text, format);
}

int NAME(vasprintf, )(char **restrict result, const char *restrict format, passed_list arguments) {
  /* `print` reads a copy of the list, which can therefore serve twice. */
  int length = NAME(vsnprintf, )(NULL, 0, format, arguments);
  *result = length < 0 ? NULL : malloc((size_t)length + 1);
  return *result ? NAME(vsprintf, )(*result, format, arguments) : -1;
}

int NAME(asprintf, )(char **restrict result, const char *restrict format, ...) {
  PASS_ON(NAME(vasprintf, ), result, format);
}
#endif
