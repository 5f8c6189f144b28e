#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

int main(void) {
  setlocale(LC_ALL, "C.UTF-8");
  wchar_t text[40], word[8];
  char bytes[20];
  printf("%d ", (int)mbstowcs(text, "gr\xc3\xbc\xc3\x9f \xe2\x82\xac", 40));
  printf("%d %s [%8ls] [%.3ls] %lc\n", (int)wcstombs(bytes, text, sizeof bytes), bytes, text, text, (wint_t)0xE9);
  printf("%d ", swprintf(text, 40, L"%5s|%ls|%3d|%.1f", "\xc3\xa9", L"\u20ac", 7, 2.25));
  printf("%ls %d\n", text, swprintf(word, 3, L"abc"));
  int number;
  printf("%d ", swscanf(L"12 \u00e9t\u00e9 \u00fc", L"%d %ls %s", &number, word, bytes));
  printf("%d %ls %s %ld %g\n", number, word, bytes, wcstol(L" -17", NULL, 8), wcstod(L"2.5e1", NULL));
  printf("%d %d %d\n", iswctype('7', wctype("digit")) != 0, (int)towctrans('a', wctrans("toupper")), (int)wcslen(word));

  static const char *const wrong[] = {"\x80", "\xc0\x80", "\xe0\x80\x80", "\xed\xa0\x80", "\xe2\x28\xa1"};
  for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
    mbstate_t state = {0};
    errno = 0;
    size_t used = mbrtowc(text, wrong[i], 4, &state);
    printf("%d", used == (size_t)-1 && errno == EILSEQ);
  }
  mbstate_t in = {0}, out = {0};
  char16_t halves[2];
  printf(" %d", (int)mbrtoc16(halves, "\xf0\x9f", 2, &in));
  printf(" %d", (int)mbrtoc16(halves, "\x98\x80", 2, &in));
  printf(" %d", (int)mbrtoc16(halves + 1, "", 1, &in));
  printf(" %x %x %d", halves[0], halves[1], (int)c16rtomb(bytes, halves[0], &out));
  printf(" %d\n", (int)c16rtomb(bytes, halves[1], &out));
}
