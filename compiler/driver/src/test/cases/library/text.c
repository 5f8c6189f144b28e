#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int by_value(const void *a, const void *b) { return *(const short *)a - *(const short *)b; }

static int sign(int n) { return (n > 0) - (n < 0); }

int main(void) {
  int (*const classes[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph, islower,
                                 isprint, ispunct, isspace, isupper, isxdigit};
  for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
    unsigned short sum = 0;
    for (int c = EOF; c < 256; c++) {
      sum = sum * 3u + (classes[i](c) != 0) + tolower(c) - toupper(c);
    }
    printf("%u ", sum);
  }
  char text[40] = "0123456789abcdefghijklmnopqrstuv";
  for (int by = 1; by <= 8; by *= 2) {
    memmove(text + by, text, 17);
    memmove(text + 16, text + 16 + by, 8);
    memset(text + by, '-', by + 1);
    printf("\n%s", text);
  }
  printf("\n%d %d %d %d\n", sign(strcmp("a\xff", "ab")), strncmp("abc", "abd", 2), sign(memcmp("b", "a", 1)), strcasecmp("aB", "Ab"));
  strncpy(text, "ab", 4)[4] = 0;
  printf("%s %d %s %s %s\n", strncat(text, "cdef", 3), text[6] != 0, strstr("aaab", "aab"), strrchr("a/b/c", '/'), strpbrk("hello", "ol"));
  strcpy(text, ",one,,two three");
  for (char *word = strtok(text, ", "); word; word = strtok(NULL, ", ")) {
    printf("[%s]", word);
  }

  short numbers[60];
  for (int count = 0; count <= 60; count += 15) {
    for (int i = 0; i < count; i++) {
      numbers[i] = i * 37 % count;
    }
    qsort(numbers, count, sizeof *numbers, by_value);
    int faults = 0;
    for (short i = 0; i < count; i++) {
      faults += bsearch(&i, numbers, count, sizeof *numbers, by_value) != numbers + i;
    }
    printf(" %d", faults);
  }
  putchar('\n');

  static const time_t times[] = {0, -1, 951782400, 1104537600, 1230508800, 4107542399, -5000000000};
  for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
    char line[140];
    struct tm date = *gmtime(times + i);
    strftime(line, sizeof line, "%c|%A %B %C %D %F %G-%V-%u %g %j %r %R %U %W %w %z %%", &date);
    date.tm_mon -= 14;
    date.tm_mday += 400;
    date.tm_sec -= 100;
    long long moved = timegm(&date);
    printf("%s %lld %s", line, moved, asctime(&date));
  }
}
