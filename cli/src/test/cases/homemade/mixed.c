#include <stdarg.h>
#include <unistd.h>

struct point { int x; long y; };
static struct point points[3] = {{1, 70000}, {-2, 5}, {300, -9}};
static volatile int six = 6;

static void put(unsigned long n) {
  char digit = '0' + n % 10;
  if (n >= 10) put(n / 10);
  write(1, &digit, 1);
}
static void show(unsigned long n) { put(n); write(1, " ", 1); }
static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
static int twice(int n) { return 2 * n; }
static int (*volatile chosen)(int) = twice;
static int sum(int count, ...) {
  va_list list;
  int total = 0;
  va_start(list, count);
  while (count--) total += va_arg(list, int);
  va_end(list);
  return total;
}

int main(void) {
  long total = 0;
  for (int i = 0; i < six / 2; i++) total += points[i].x * points[i].y;
  show(total);
  show(fib(six + 2));
  show(chosen(700));
  show(sum(3, 250, six, 1000));
  show((0x1234u >> six | 0x100) ^ (-100 >> (six - 4) & 0xFF));
  return six + 1;
}
