#include <errno.h>
#include <limits.h>
#include <wchar.h>

#include "stream.h"

int fwide(FILE *file, int mode) {
  if (!(file->flags & USED) && mode) {
    file->flags |= mode > 0 ? USED | WIDE_ORIENTED : USED;
  }
  return file->flags & WIDE_ORIENTED ? 1 : file->flags & USED ? -1 : 0;
}

wint_t fgetwc(FILE *file) {
  fwide(file, 1);
  mbstate_t state = {0};
  for (;;) {
    int c = fgetc(file);
    if (c == EOF && mbsinit(&state)) {
      return WEOF;
    }
    char byte = c;
    wchar_t result;
    size_t used = mbrtowc(&result, &byte, 1, &state);
    if (used == (size_t)-1) {
      file->flags |= FAILED;
      return WEOF;
    }
    if (used != (size_t)-2) {
      return result;
    }
  }
}

wint_t getwc(FILE *file) { return fgetwc(file); }

wint_t getwchar(void) { return fgetwc(stdin); }

wint_t ungetwc(wint_t c, FILE *file) {
  char bytes[MB_LEN_MAX];
  size_t length = c == WEOF ? (size_t)-1 : wcrtomb(bytes, c, NULL);
  if (length > sizeof file->pushed - file->pushed_count) {
    return WEOF;
  }
  while (length) {
    ungetc((unsigned char)bytes[--length], file);
  }
  return c;
}

wchar_t *fgetws(wchar_t *restrict line, int size, FILE *restrict file) {
  wchar_t *at = line;
  for (wint_t c = 0; size > 1 && c != '\n'; size--) {
    if ((c = fgetwc(file)) == WEOF) {
      if (at == line || !feof(file)) {
        return NULL;
      }
      break;
    }
    *at++ = c;
  }
  if (size < 1) {
    return NULL;
  }
  *at = 0;
  return line;
}

wint_t fputwc(wchar_t c, FILE *file) {
  fwide(file, 1);
  char bytes[MB_LEN_MAX];
  size_t length = wcrtomb(bytes, c, NULL);
  if (length == (size_t)-1) {
    file->flags |= FAILED;
    return WEOF;
  }
  return __write_stream(file, bytes, length) == length ? (wint_t)c : WEOF;
}

wint_t putwc(wchar_t c, FILE *file) { return fputwc(c, file); }

wint_t putwchar(wchar_t c) { return fputwc(c, stdout); }

int fputws(const wchar_t *restrict text, FILE *restrict file) {
  for (; *text; text++) {
    if (fputwc(*text, file) == WEOF) {
      return EOF;
    }
  }
  return 1;
}
