/* Calls ours.ssa, which calls back. The exit status is the number of the check that failed. */
#include <stdarg.h>

typedef long long big;
struct small { short a; char b; };
struct pair { big a; int b; };
struct large { int items[9]; };
union bits { double real; big whole; };

big split(int, int, int, int, int, int, int, big, signed char, big, double);
struct large wholes(struct small, struct pair, struct large);
struct small add(struct small);
big variadic(int, ...);

static _Noreturn void leave(int status) {
  register long a0 __asm__("a0") = status;
  register long a7 __asm__("a7") = 93;
  for (;;) __asm__ volatile("ecall" : : "r"(a0), "r"(a7));
}

#define CHECK(number, condition) if (!(condition)) leave(number)

void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) {
  while (size--) ((volatile char *)to)[size] = ((const char *)from)[size];
  return to;
}

big their_split(int a, int b, int c, int d, int e, int f, int g, big h, signed char i, big j, double k) {
  CHECK(1, a == -1 && b == 2 && c == 3 && d == 4 && e == 5 && f == 6 && g == 7);
  CHECK(2, h == 0x100000002 && i == -3 && j == -0x500000006);
  CHECK(3, (union bits){k}.whole == 0x3FF8000000000000);
  CHECK(4, (long)__builtin_frame_address(0) % 16 == 0);
  return 0x7000000008;
}

struct large their_wholes(struct small a, struct pair b, struct large c) {
  CHECK(5, a.a == 1 && a.b == 2 && b.a == 0x300000004 && b.b == 5 && c.items[8] == 6);
  c.items[0] = 7;
  return c;
}

big their_variadic(int first, ...) {
  va_list list;
  va_start(list, first);
  CHECK(6, va_arg(list, big) == 0x100000002 && va_arg(list, int) == -3);
  CHECK(7, (union bits){va_arg(list, double)}.whole == 0x3FFC000000000000);
  return va_arg(list, big) + first;
}

void _start(void) {
  static struct large large = {{[8] = 6}};
  CHECK(8, split(-1, 2, 3, 4, 5, 6, 7, 0x100000002, -3, -0x500000006, 1.5) == 0x710000000A);
  struct large back = wholes((struct small){1, 2}, (struct pair){0x300000004, 5}, large);
  CHECK(9, back.items[0] == 7 && back.items[8] == 6 && large.items[0] == 0);
  struct small changed = add((struct small){1, 2});
  CHECK(10, changed.a == 9 && changed.b == 2);
  CHECK(11, variadic(1, 0x100000002LL, -3, 1.5, 0x400000005LL) == 0x400000006);
  leave(0);
}
