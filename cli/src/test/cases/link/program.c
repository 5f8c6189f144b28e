/* Uses picolibc, libgcc, constructors, common and weak names, and a thread's variables. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef BOARD
static int put(char c, FILE *file) {
  (void)file;
  *(volatile char *)0x10000000 = c;
  return c;
}

void _exit(int status) {
  *(volatile int *)0x100000 = status << 16 | 0x3333;
  for (;;) {
  }
}
#else
static void linux_call(long number, long first, long second, long third) {
  register long a0 __asm__("a0") = first, a1 __asm__("a1") = second;
  register long a2 __asm__("a2") = third, a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

static int put(char c, FILE *file) {
  (void)file;
  linux_call(64, 1, (long)&c, 1);
  return c;
}

void _exit(int status) {
  linux_call(93, status, 0, 0);
  for (;;) {
  }
}
#endif

static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console;

__thread int five = 5;
__thread long long zero;
char order[8];
extern int absent(void) __attribute__((weak));

__attribute__((constructor(200))) static void second(void) { strcat(order, "b"); }
__attribute__((constructor)) static void third(void) { strcat(order, "c"); }
__attribute__((constructor(101))) static void first(void) { strcat(order, "a"); }

int main(void) {
  volatile unsigned value = 77;
  strtol("99999999999999999999999", NULL, 10);
  printf("%d %s %d %lld %d %.4f %d\n", __builtin_clz(value), order, five, zero, errno == ERANGE,
         sqrt(value), absent ? absent() : -1);
  return 7;
}
