/* printf, scanf and the conversions of strings. No line depends on the size of a type. */
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void passed_on(const char *format, ...) {
  va_list list;
  va_start(list, format);
  char text[12];
  int length = vsnprintf(text, sizeof text, format, list);
  va_end(list);
  printf("%d [%s]\n", length, text);
}

static void wholes(void) {
  static const char *const formats[] = {"%d",   "%5d",   "%-5d|", "%05d",  "%+d",    "% d",  "%.3d",
                                        "%8.3d", "%-+8.3d|", "%08.3d", "%.0d", "%hhd", "%hhu", "%#hx",
                                        "%#ho", "%#.0ho", "%#.4ho", "%#08hX", "%hu",   "%i"};
  for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
    for (int value = -200; value <= 200; value += 200) {
      printf(formats[i], value);
      putchar(' ');
    }
    putchar('\n');
  }
  printf("%ld %lu %lld %llx %jd\n", -2147483647L - 1, 4294967295UL, LLONG_MIN, ULLONG_MAX, (intmax_t)-5);
  printf("%" PRId32 " %" PRIu64 " %" PRIx16 " %zu %td\n", INT32_MAX, UINT64_MAX, UINT16_MAX, sizeof(char), (char *)3 - (char *)5);
  printf("[%*d] [%*d] [%.*d] [%.*d]\n", 4, 1, -4, 2, 3, 3, -1, 4);
  printf("[%s] [%6s] [%-6s] [%.2s] [%c] [%3c] [%%] [%p]\n", "abc", "abc", "abc", "abc", 'x', 'y', (void *)0x12);
  printf("%2$s %1$d %3$*4$ld %2$.1s\n", 1, "two", 3L, 5);
  int count;
  printf("four%n", &count);
  printf(" %d %d\n", count, snprintf(NULL, 0, "%d", -123));
  passed_on("%s and %d", "a long text", 7);
}

static void reals(void) {
  static const double values[] = {0.0,  -0.0,    0.5,    1.5,   2.5,   0.1,     1e-5,    123456.789, 999999.5,
                                  9.995, 1e21,   1e100,  0.0001, 1.0 / 3, DBL_MAX, DBL_MIN, 5e-324,    1e308 * 10};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    double x = values[i];
    printf("%.0f %.2f %e %.0E %g %#.3g %.17g %a %.1A [%+012.3e] [%-9.2G]\n", x, x, x, x, x, x, x, x, x, x, x);
  }
  printf("%.60f\n%.0a %#.0a %#.0f %F\n", 0.1, 1.5, 1.0, 1.0, strtod("nan", NULL));
}

static void conversions(void) {
  static const char *const texts[] = {
      "  -12x", "0x", "0x1g", "077", "+", "9223372036854775807", "9223372036854775808",
      "-9223372036854775809", "18446744073709551616", "1e", "1e+5", ".5.", ".", "0x.8p1", "0x1p-1075", "0x1.8p-1075",
      "1e309", "2.4703282292062327e-324", "2.4703282292062328e-324", "9007199254740993", "9007199254740993.0000000000000000001",
      "1.7976931348623158e308", "-INFinity", "infin", "nan(12)", "0e999999999999", "1e-999999999999", "3.4028235677973366e38"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    char *end;
    errno = 0;
    long long whole = strtoll(texts[i], &end, 0);
    printf("%lld %d %d ", whole, (int)(end - texts[i]), errno == ERANGE);
    printf("%llu %d ", strtoull(texts[i], NULL, 16), atoi(i < 5 ? texts[i] : "7"));
    double real = strtod(texts[i], &end);
    printf("%a %d %a\n", real, (int)(end - texts[i]), strtof(texts[i], NULL));
  }
}

static void scans(void) {
  int a = 0, b = 0, used = 0;
  unsigned char small = 0;
  long long large = 0;
  char word[8] = "", rest[8] = "", pair[3] = "";
  float single = 0;
  double twice = 0;
  printf("%d ", sscanf(" 12,-0x1f 300 123456789012", "%d ,%i%hhu %lld%n", &a, &b, &small, &large, &used));
  printf("%d %d %d %lld %d\n", a, b, small, large, used);
  printf("%d ", sscanf("abcdef]-x yz!", "%3s%*c%7[]a-z-] %2c", word, rest, pair));
  printf("%s %s %s\n", word, rest, pair);
  printf("%d ", sscanf("1.25e2 50% -.1", "%f%2d%%%lf", &single, &a, &twice));
  printf("%g %d %.17g\n", single, a, twice);
  printf("%d %d %d %d\n", sscanf("", "%d", &a), sscanf("x", "%d", &a), sscanf("1 ", "%d %d", &a, &b), sscanf("a", "b"));
}

int main(void) {
  wholes();
  reals();
  conversions();
  scans();
}
