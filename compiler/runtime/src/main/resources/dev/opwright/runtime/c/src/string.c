#include <string.h>

#include "letter.h"

#define NAME(ending) PICK(str##ending, wcs##ending)
typedef PICK(int, wchar_t) sought_letter;

size_t NAME(len)(const letter *text) {
  const letter *end = text;
  while (*end) {
    end++;
  }
  return end - text;
}

letter *NAME(cpy)(letter *restrict to, const letter *restrict from) {
  for (letter *at = to; (*at++ = *from++);) {
  }
  return to;
}

letter *NAME(ncpy)(letter *restrict to, const letter *restrict from, size_t size) {
  for (letter *at = to; size; size--) {
    if ((*at++ = *from)) {
      from++;
    }
  }
  return to;
}

letter *NAME(cat)(letter *restrict to, const letter *restrict from) {
  NAME(cpy)(to + NAME(len)(to), from);
  return to;
}

letter *NAME(ncat)(letter *restrict to, const letter *restrict from, size_t most) {
  letter *at = to + NAME(len)(to);
  for (; most && *from; most--) {
    *at++ = *from++;
  }
  *at = 0;
  return to;
}

static int order(ordered_letter a, ordered_letter b) { return PICK(a - b, (a > b) - (a < b)); }

int NAME(cmp)(const letter *a, const letter *b) {
  for (; *a == *b && *a; a++, b++) {
  }
  return order(*a, *b);
}

int NAME(ncmp)(const letter *a, const letter *b, size_t most) {
  for (; most; most--, a++, b++) {
    if (*a != *b || !*a) {
      return order(*a, *b);
    }
  }
  return 0;
}

int NAME(coll)(const letter *a, const letter *b) { return NAME(cmp)(a, b); }

size_t NAME(xfrm)(letter *restrict to, const letter *restrict from, size_t size) {
  size_t length = NAME(len)(from);
  if (length < size) {
    NAME(cpy)(to, from);
  }
  return length;
}

letter *NAME(chr)(const letter *text, sought_letter sought) {
  for (; *text != (letter)sought; text++) {
    if (!*text) {
      return NULL;
    }
  }
  return (letter *)text;
}

letter *NAME(rchr)(const letter *text, sought_letter sought) {
  const letter *found = NULL;
  do {
    if (*text == (letter)sought) {
      found = text;
    }
  } while (*text++);
  return (letter *)found;
}

size_t NAME(spn)(const letter *text, const letter *set) {
  const letter *at = text;
  while (*at && NAME(chr)(set, *at)) {
    at++;
  }
  return at - text;
}

size_t NAME(cspn)(const letter *text, const letter *set) {
  const letter *at = text;
  while (!NAME(chr)(set, *at)) {
    at++;
  }
  return at - text;
}

letter *NAME(pbrk)(const letter *text, const letter *set) {
  text += NAME(cspn)(text, set);
  return *text ? (letter *)text : NULL;
}

letter *NAME(str)(const letter *text, const letter *part) {
  for (;; text++) {
    size_t same = 0;
    while (part[same] && text[same] == part[same]) {
      same++;
    }
    if (!part[same]) {
      return (letter *)text;
    }
    if (!text[same]) {
      return NULL;
    }
  }
}

static letter *next_token(letter *text, const letter *separators, letter **rest) {
  if (!text && !(text = *rest)) {
    return NULL;
  }
  text += NAME(spn)(text, separators);
  letter *end = text + NAME(cspn)(text, separators);
  *rest = *end ? end + 1 : end;
  *end = 0;
  return *text ? text : NULL;
}

letter *PICK(strtok_r, wcstok)(letter *restrict text, const letter *restrict separators,
                               letter **restrict rest) {
  return next_token(text, separators, rest);
}

#ifndef WIDE
char *strtok(char *restrict text, const char *restrict separators) {
  static char *rest;
  return next_token(text, separators, &rest);
}
#else
wchar_t *wmemcpy(wchar_t *restrict to, const wchar_t *restrict from, size_t count) {
  return memcpy(to, from, count * sizeof *to);
}

wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) {
  return memmove(to, from, count * sizeof *to);
}

wchar_t *wmemset(wchar_t *to, wchar_t value, size_t count) {
  while (count) {
    to[--count] = value;
  }
  return to;
}

int wmemcmp(const wchar_t *a, const wchar_t *b, size_t count) {
  for (; count; count--, a++, b++) {
    if (*a != *b) {
      return order(*a, *b);
    }
  }
  return 0;
}

wchar_t *wmemchr(const wchar_t *text, wchar_t sought, size_t count) {
  for (; count; count--, text++) {
    if (*text == sought) {
      return (wchar_t *)text;
    }
  }
  return NULL;
}
#endif
