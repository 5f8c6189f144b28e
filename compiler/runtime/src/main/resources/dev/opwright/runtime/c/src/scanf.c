#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

#include "source.h"

struct conversion {
  /* Null if the value is only to be skipped. */
  void *place;
  size_t width;
  unsigned char bytes;
  bool is_long, is_long_double;
};

static void store_whole(const struct conversion *c, unsigned long long value) {
  switch (c->place ? c->bytes : 0) {
    case 1: *(uint8_t *)c->place = value; break;
    case 2: *(uint16_t *)c->place = value; break;
    case 4: *(uint32_t *)c->place = value; break;
    case 8: *(uint64_t *)c->place = value; break;
  }
}

/* Whether all that has been taken since a place is one number. */
static bool took_number(const struct source *in, size_t start) {
  return in->taken > start && in->accepted == in->taken;
}

static bool scan_whole(struct source *in, const struct conversion *c, letter name) {
  size_t start = in->taken;
  if (name == 'p' && take_if(in, '(')) {
    store_whole(c, 0);
    return take_if(in, 'n') && take_if(in, 'i') && take_if(in, 'l') && take_if(in, ')');
  }
  int base = name == 'i' ? 0 : name == 'o' ? 8 : name == 'd' || name == 'u' ? 10 : 16;
  bool is_signed = name == 'd' || name == 'i';
#ifdef NEEDS_SCANNED_LONG_LONG
  unsigned long long value = SOURCE_NAME(read_long_long)(in, base, is_signed);
#else
  unsigned long value = SOURCE_NAME(read_long)(in, base, is_signed);
#endif
  if (!took_number(in, start)) {
    return false;
  }
  store_whole(c, value);
  return true;
}

#ifdef NEEDS_SCANNED_REALS
#define SCAN_AS(type, read)              \
  do {                                   \
    type value = SOURCE_NAME(read)(in);  \
    if (!took_number(in, start)) {       \
      return false;                      \
    }                                    \
    if (c->place) {                      \
      *(type *)c->place = value;         \
    }                                    \
    return true;                         \
  } while (false)

static bool scan_real(struct source *in, const struct conversion *c) {
  size_t start = in->taken;
#if defined NEEDS_SCANNED_LONG_LONG && __SIZEOF_LONG_DOUBLE__ > __SIZEOF_DOUBLE__
  if (c->is_long_double) {
    SCAN_AS(long double, read_reall);
  }
#endif
  if (sizeof(double) > sizeof(float) && (c->is_long || c->is_long_double)) {
    SCAN_AS(double, read_real);
  }
  SCAN_AS(float, read_realf);
}
#endif

/* The set is what stands between the brackets. */
static bool is_in_set(int32_t c, const letter *set, const letter *end) {
  bool inverted = *set == '^';
  for (set += inverted; set < end; set++) {
    int32_t low = (ordered_letter)*set, high = low;
    if (end - set > 2 && set[1] == '-') {
      high = (ordered_letter)set[2];
      set += 2;
    }
    if (c >= low && c <= high) {
      return !inverted;
    }
  }
  return inverted;
}

/* Stores a character, which may be of the other kind, and moves the place on. */
static bool store_letter(struct conversion *c, letter value, mbstate_t *state) {
  size_t size = sizeof value;
  (void)state;
#if defined WIDE || defined NEEDS_WIDE_TEXT
  if (c->is_long != PICK(false, true)) {
    size = PICK(mbrtowc(c->place, &value, 1, state), wcrtomb(c->place, value, state));
    if (size == (size_t)-1) {
      return false;
    }
    size = PICK(size == (size_t)-2 ? 0 : sizeof(wchar_t), size);
    c->place = (char *)c->place + size;
    return true;
  }
#endif
  *(letter *)c->place = value;
  c->place = (char *)c->place + size;
  return true;
}

static bool scan_text(struct source *in, struct conversion *c, letter name, const letter *set,
                      const letter *set_end) {
  size_t start = in->taken;
  mbstate_t state = {0};
  for (int32_t next; (next = peek(in)) != EOF; take(in)) {
    if (name == 's' ? is_space(next) : name == '[' && !is_in_set(next, set, set_end)) {
      break;
    }
    if (c->place && !store_letter(c, next, &state)) {
      return false;
    }
  }
  if (name == 'c') {
    return in->taken == in->limit;
  }
  return in->taken > start && (!c->place || store_letter(c, 0, &state));
}

/* Reads the width and the length, and gives the place of the conversion's name. */
static const letter *parse(const letter *at, struct conversion *c) {
  for (c->width = 0; *at >= '0' && *at <= '9'; at++) {
    c->width = c->width * 10 + (*at - '0');
  }
  c->bytes = sizeof(int);
  c->is_long = c->is_long_double = false;
  for (;; at++) {
    if (*at == 'h') {
      c->bytes = at[-1] == 'h' ? 1 : 2;
    } else if (*at == 'l') {
      c->bytes = c->is_long ? 8 : sizeof(long);
      c->is_long = true;
    } else if (*at == 'z' || *at == 't') {
      c->bytes = sizeof(size_t);
    } else if (*at == 'j' || *at == 'L') {
      c->bytes = 8;
      c->is_long_double = true;
    } else {
      c->bytes = *at == 'p' ? sizeof(void *) : c->bytes;
      return at;
    }
  }
}

/* Does the conversion whose name is at a place of the format. Gives its last place there, or null if
   the input does not match. */
static const letter *scan_one(struct source *in, struct conversion *c, const letter *at) {
  const letter *set = at + 1;
  switch (*at) {
    case '[':
      at = set + (*set == '^');
      at += *at == ']';
      while (*at && *at != ']') {
        at++;
      }
      return *at && scan_text(in, c, '[', set, at) ? at : NULL;
    case 'c':
    case 's': return scan_text(in, c, *at, NULL, NULL) ? at : NULL;
    case 'd':
    case 'i':
    case 'o':
    case 'p':
    case 'u':
    case 'x':
    case 'X': return scan_whole(in, c, *at) ? at : NULL;
  }
#ifdef NEEDS_SCANNED_REALS
  letter small = *at | 0x20;
  if ((small == 'a' || (small >= 'e' && small <= 'g')) && scan_real(in, c)) {
    return at;
  }
#endif
  return NULL;
}

static int scan(struct source *in, const letter *at, va_list arguments) {
  int assigned = 0;
  for (; *at; at++) {
    in->limit = SIZE_MAX;
    if (is_space(*at)) {
      skip_space(in);
      continue;
    }
    if (*at != '%' || at[1] == '%') {
      if (*at == '%') {
        at++;
        skip_space(in);
      }
      if (peek(in) != (ordered_letter)*at) {
        return assigned || peek(in) != EOF ? assigned : EOF;
      }
      take(in);
      continue;
    }
    struct conversion c;
    bool assigns = *++at != '*';
    c.place = assigns ? va_arg(arguments, void *) : NULL;
    at = parse(at + !assigns, &c);
    if (*at == 'n') {
      store_whole(&c, in->taken);
      continue;
    }
    if (*at != 'c' && *at != '[') {
      skip_space(in);
    }
    if (peek(in) == EOF) {
      return assigned ? assigned : EOF;
    }
    if (c.width || *at == 'c') {
      in->limit = in->taken + (c.width ? c.width : 1);
    }
    if (!(at = scan_one(in, &c, at))) {
      break;
    }
    assigned += assigns;
  }
  return assigned;
}

static int32_t read_letter(FILE *file) {
#ifdef WIDE
  wint_t c = fgetwc(file);
  return c == WEOF ? EOF : (int32_t)c;
#else
  return fgetc(file);
#endif
}

int PICK(vfscanf, vfwscanf)(FILE *restrict file, const letter *restrict format, va_list arguments) {
  struct source in = string_source(NULL);
  in.file = file;
  in.read = read_letter;
  int assigned = scan(&in, format, arguments);
  if (in.ahead >= 0) {
    PICK(ungetc, ungetwc)(in.ahead, file);
  }
  return assigned;
}

int PICK(vsscanf, vswscanf)(const letter *restrict text, const letter *restrict format,
                            va_list arguments) {
  struct source in = string_source(text);
  return scan(&in, format, arguments);
}

int PICK(vscanf, vwscanf)(const letter *restrict format, va_list arguments) {
  return PICK(vfscanf, vfwscanf)(stdin, format, arguments);
}

/* The body of a variadic function that passes on the arguments after its format. */
#define PASS_ON(function, from)                     \
  va_list arguments;                                \
  va_start(arguments, format);                      \
  int assigned = function(from, format, arguments); \
  va_end(arguments);                                \
  return assigned

int PICK(scanf, wscanf)(const letter *restrict format, ...) { PASS_ON(PICK(vfscanf, vfwscanf), stdin); }

int PICK(fscanf, fwscanf)(FILE *restrict file, const letter *restrict format, ...) {
  PASS_ON(PICK(vfscanf, vfwscanf), file);
}

int PICK(sscanf, swscanf)(const letter *restrict text, const letter *restrict format, ...) {
  PASS_ON(PICK(vsscanf, vswscanf), text);
}
