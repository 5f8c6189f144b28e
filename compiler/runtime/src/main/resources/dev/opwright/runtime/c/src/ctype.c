/* The classes of the "C" locale, by comparisons: a table would take RAM on some machines. */
#include <ctype.h>
#include <string.h>
#include <wctype.h>

#include "letter.h"

#define IS(class) PICK(is##class, isw##class)
#define TO(kind) PICK(to##kind, tow##kind)
typedef PICK(int, wint_t) code;

#define WITHIN(c, first, last) (PICK((unsigned), (unsigned long))(c) - (first) <= (last) - (first))
#define DIGIT(c) WITHIN(c, '0', '9')
#define ALPHA(c) WITHIN((c) | 0x20, 'a', 'z')

int IS(alnum)(code c) { return ALPHA(c) || DIGIT(c); }
int IS(alpha)(code c) { return ALPHA(c); }
int IS(blank)(code c) { return c == ' ' || c == '\t'; }
int IS(cntrl)(code c) { return WITHIN(c, 0, 0x1F) || c == 0x7F; }
int IS(digit)(code c) { return DIGIT(c); }
int IS(graph)(code c) { return WITHIN(c, '!', '~'); }
int IS(lower)(code c) { return WITHIN(c, 'a', 'z'); }
int IS(print)(code c) { return WITHIN(c, ' ', '~'); }
int IS(punct)(code c) { return WITHIN(c, '!', '~') && !ALPHA(c) && !DIGIT(c); }
int IS(space)(code c) { return c == ' ' || WITHIN(c, '\t', '\r'); }
int IS(upper)(code c) { return WITHIN(c, 'A', 'Z'); }
int IS(xdigit)(code c) { return DIGIT(c) || WITHIN(c | 0x20, 'a', 'f'); }
code TO(lower)(code c) { return WITHIN(c, 'A', 'Z') ? c + 0x20 : c; }
code TO(upper)(code c) { return WITHIN(c, 'a', 'z') ? c - 0x20 : c; }

#ifndef WIDE
int isascii(int c) { return WITHIN(c, 0, 0x7F); }
int toascii(int c) { return c & 0x7F; }
#else
static const struct {
  char name[7];
  int (*test)(wint_t);
} classes[] = {{"alnum", iswalnum}, {"alpha", iswalpha}, {"blank", iswblank}, {"cntrl", iswcntrl},
               {"digit", iswdigit}, {"graph", iswgraph}, {"lower", iswlower}, {"print", iswprint},
               {"punct", iswpunct}, {"space", iswspace}, {"upper", iswupper}, {"xdigit", iswxdigit}};

wctype_t wctype(const char *name) {
  wctype_t class = sizeof classes / sizeof *classes;
  while (class && strcmp(name, classes[class - 1].name)) {
    class--;
  }
  return class;
}

int iswctype(wint_t c, wctype_t class) { return class && classes[class - 1].test(c); }

enum { UNCHANGED, TO_LOWER, TO_UPPER };

wctrans_t wctrans(const char *name) {
  return !strcmp(name, "tolower") ? TO_LOWER : !strcmp(name, "toupper") ? TO_UPPER : UNCHANGED;
}

wint_t towctrans(wint_t c, wctrans_t change) {
  return change == TO_LOWER ? towlower(c) : change == TO_UPPER ? towupper(c) : c;
}
#endif
