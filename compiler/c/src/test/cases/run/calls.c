#include "check.h"

struct small { char a, b, c; };
struct large { i32 items[9]; };
struct mixed { float f; double d; };
struct empty {};

static struct large doubled(struct large value) {
  for (int i = 0; i < 9; i++) {
    value.items[i] *= 2;
  }
  return value;
}

static struct mixed swapped(struct empty none, struct mixed value) {
  return (struct mixed){value.d, value.f};
}

static long long sum(const char *kinds, ...) {
  __builtin_va_list list, copy;
  __builtin_va_start(list, kinds);
  __builtin_va_copy(copy, list);
  long long total = 0;
  for (; *kinds; kinds++) {
    switch (*kinds) {
      case 'i': total += __builtin_va_arg(copy, int); break;
      case 'l': total += __builtin_va_arg(copy, long long); break;
      case 'd': total += __builtin_va_arg(copy, double); break;
      case 'p': total += *__builtin_va_arg(copy, char *); break;
      case 's': total += __builtin_va_arg(copy, struct small).c; break;
      case 'L': total += __builtin_va_arg(copy, struct large).items[8]; break;
    }
  }
  __builtin_va_end(copy);
  __builtin_va_end(list);
  return total;
}

static int old_style(c, f, p) char c; float f; int *p; { return c + f + *p; }

inline int twice(int x) { return 2 * x; }
extern int twice(int);
static int (*pick(int which))(int) { return which ? twice : 0; }

int real_name(void) { return 42; }
int other_name(void) __attribute__((alias("real_name")));
int labelled(void) __asm__("real_name");
extern int missing(void) __attribute__((weak));

static int counter(void) {
  static int count = 10;
  return count++;
}

int main(void) {
  struct large large = {{1, [8] = 9}};
  CHECK(doubled(doubled(large)).items[8] == 36 && large.items[8] == 9);
  CHECK(swapped((struct empty){}, (struct mixed){1.5, 2.5}).f == 2.5);
  struct small small = {1, 2, 3};
  CHECK(sum("ildpsLi", (short)-1, 1LL << 40, 2.0f, "a", small, large, 5) == (1LL << 40) + 115);
  int one = 1;
  CHECK(old_style(258, 2.0, &one) == 5 && (**pick(1))(4) == 8 && !pick(0));
  CHECK(other_name() == 42 && labelled() == 42 && !missing);
  CHECK(counter() == 10 && counter() == 11 && SAME_TEXT(__func__, "main"));
  CHECK((one ? small : (struct small){0}).b == 2);
  return 0;
}
