/* Multibyte characters are UTF-8. */
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>

#define INVALID ((size_t)-1)
#define INCOMPLETE ((size_t)-2)
#define FROM_STATE ((size_t)-3)

static int is_character(char32_t code) { return code <= 0x10FFFF && code >> 11 != 0xD800 >> 11; }

static size_t length_of(char32_t code) {
  return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

static size_t refuse(mbstate_t *state) {
  if (state) {
    *state = (mbstate_t){0};
  }
  errno = EILSEQ;
  return INVALID;
}

static size_t decode(char32_t *result, const char *text, size_t size, mbstate_t *state) {
  if (!text) {
    text = "";
    size = 1;
  }
  for (size_t used = 0; used < size;) {
    unsigned char byte = text[used++];
    if (state->__missing) {
      if (byte >> 6 != 2) {
        return refuse(state);
      }
      state->__code = state->__code << 6 | (byte & 0x3F);
      state->__missing--;
    } else if (byte >= 0x80 && (byte < 0xC2 || byte > 0xF4)) {
      return refuse(state);
    } else {
      state->__missing = (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
      state->__length = state->__missing + 1;
      state->__code = byte & 0x7F >> state->__missing;
    }
    if (!state->__missing) {
      *result = state->__code;
      if (!is_character(*result) || length_of(*result) != state->__length) {
        return refuse(state);
      }
      state->__code = 0;
      return *result ? used : 0;
    }
  }
  return INCOMPLETE;
}

size_t mbrtoc32(char32_t *restrict result, const char *restrict text, size_t size,
                mbstate_t *restrict state) {
  static mbstate_t own;
  char32_t ignored;
  return decode(result && text ? result : &ignored, text, size, state ? state : &own);
}

size_t c32rtomb(char *restrict text, char32_t code, mbstate_t *restrict state) {
  if (!text) {
    return 1;
  }
  if (!is_character(code)) {
    return refuse(state);
  }
  size_t length = length_of(code);
  for (size_t at = length - 1; at; at--, code >>= 6) {
    text[at] = 0x80 | (code & 0x3F);
  }
  *text = length == 1 ? code : 0xF00 >> length | code;
  return length;
}

/* Between the halves of a surrogate pair, the state holds a code with no byte missing. */
size_t mbrtoc16(char16_t *restrict result, const char *restrict text, size_t size,
                mbstate_t *restrict state) {
  static mbstate_t own;
  state = state ? state : &own;
  char32_t code = state->__code;
  size_t used = FROM_STATE;
  if (code && !state->__missing) {
    state->__code = 0;
  } else if ((used = decode(&code, text, size, state)) >= INCOMPLETE) {
    return used;
  } else if (code > 0xFFFF) {
    state->__code = 0xDC00 | (code & 0x3FF);
    code = 0xD800 | (code - 0x10000) >> 10;
  }
  if (result && text) {
    *result = code;
  }
  return used;
}

size_t c16rtomb(char *restrict text, char16_t half, mbstate_t *restrict state) {
  static mbstate_t own;
  state = state ? state : &own;
  char32_t first = state->__code;
  state->__code = 0;
  if (text && first) {
    return half >> 10 == 0xDC00 >> 10
               ? c32rtomb(text, 0x10000 + ((first & 0x3FF) << 10 | (half & 0x3FF)), state)
               : refuse(state);
  }
  if (text && half >> 10 == 0xD800 >> 10) {
    state->__code = half;
    return 0;
  }
  return c32rtomb(text, half, state);
}

size_t mbrtowc(wchar_t *restrict result, const char *restrict text, size_t size,
               mbstate_t *restrict state) {
  static mbstate_t own;
  char32_t code;
  size_t used = decode(&code, text, size, state ? state : &own);
  if (used >= INCOMPLETE) {
    return used;
  }
  if (sizeof(wchar_t) == 2 && code > 0xFFFF) {
    return refuse(state);
  }
  if (result && text) {
    *result = code;
  }
  return used;
}

size_t wcrtomb(char *restrict text, wchar_t c, mbstate_t *restrict state) {
  return c32rtomb(text, sizeof c == 2 ? (uint16_t)c : (char32_t)c, state);
}

size_t mbrlen(const char *restrict text, size_t size, mbstate_t *restrict state) {
  static mbstate_t own;
  return mbrtowc(NULL, text, size, state ? state : &own);
}

int mbsinit(const mbstate_t *state) { return !state || (!state->__missing && !state->__code); }

wint_t btowc(int c) { return (unsigned)c < 0x80 ? (wint_t)c : WEOF; }

int wctob(wint_t c) { return (unsigned long)c < 0x80 ? (int)c : EOF; }

size_t mbsrtowcs(wchar_t *restrict to, const char **restrict from, size_t room,
                 mbstate_t *restrict state) {
  mbstate_t own = state ? *state : (mbstate_t){0};
  const char *at = *from;
  size_t count = 0;
  for (; !to || count < room; count++) {
    size_t used = mbrtowc(to ? to + count : NULL, at, MB_LEN_MAX, to && state ? state : &own);
    if (used == INVALID) {
      count = INVALID;
      break;
    }
    if (!used) {
      at = NULL;
      break;
    }
    at += used;
  }
  if (to) {
    *from = at;
  }
  return count;
}

size_t wcsrtombs(char *restrict to, const wchar_t **restrict from, size_t room,
                 mbstate_t *restrict state) {
  size_t count = 0;
  for (const wchar_t *at = *from;; at++) {
    char bytes[MB_LEN_MAX];
    size_t length = wcrtomb(bytes, *at, state);
    if (length == INVALID) {
      return INVALID;
    }
    if (to) {
      if (length > room - count) {
        return count;
      }
      memcpy(to + count, bytes, length);
      *from = *at ? at + 1 : NULL;
    }
    if (!*at) {
      return count;
    }
    count += length;
  }
}

int mbtowc(wchar_t *restrict result, const char *restrict text, size_t size) {
  mbstate_t state = {0};
  size_t used = mbrtowc(result, text, size, &state);
  return used == INCOMPLETE ? (int)refuse(NULL) : (int)used;
}

int mblen(const char *text, size_t size) { return mbtowc(NULL, text, size); }

int wctomb(char *text, wchar_t c) { return text ? (int)wcrtomb(text, c, NULL) : 0; }

size_t mbstowcs(wchar_t *restrict to, const char *restrict from, size_t room) {
  const char *at = from;
  return mbsrtowcs(to, &at, room, NULL);
}

size_t wcstombs(char *restrict to, const wchar_t *restrict from, size_t room) {
  const wchar_t *at = from;
  return wcsrtombs(to, &at, room, NULL);
}
