/* Exits with the line of the first check that fails. */
#include <stdlib.h>
#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__))

int global = 5, list[4] = {1, 2, 3, 4};
volatile int three = 3, ticks;

__attribute__((naked)) int difference(int a, int b) { asm("sub a0, a0, a1\n\tret"); }

static inline int triangle(int n) {
  int sum;
  asm("li %0, 0\nL%=: add %0, %0, %1; addi %1, %1, -1; bnez %1, L%=" : "=&r"(sum), "+r"(n));
  return sum;
}

__attribute__((noinline)) int work(int a) { return a * a / 7 + a % 13; }

#define ALARM (*(volatile unsigned long long *)0x2004000)
#define CLOCK (*(volatile unsigned *)0x200BFF8)

__attribute__((interrupt)) void tick(void) {
  ticks += work(ticks) >= 0;
  ALARM = CLOCK + 997;
}

static unsigned hash(void) {
  unsigned sum = 1;
  for (int i = 0; i < 1000 * three; i++) {
    sum = sum * 31 + work(i);
  }
  return sum;
}

int main(void) {
  int x = three, y, z;
  CHECK(difference(9, 2) == 7 && triangle(4) == 10 && triangle(x) == 6);
  asm("li %0, 10; add %0, %0, %1" : "=&r"(y) : "r"(x));
  CHECK(y == 13 && x == 3);
  asm("add %0, %2, %3; sub %1, %2, %3" : "=&r"(y), "=r"(z) : "r"(x), "r"(global));
  CHECK(y == 8 && z == -2);
  asm("lw t0, %0; add%i1 t0, t0, %1; sw t0, %0" : "+m"(list[2]) : "i"(4) : "t0");
  asm("add%i2 %0, %z1, %2; addi %0, %0, %n3" : "=r"(y) : "rJ"(0), "rI"(x), "n"(1));
  CHECK(list[2] == 7 && y == 2);
  asm("amoadd.w %0, %2, %1" : "=r"(y), "+A"(global) : "r"(x));
  CHECK(y == 5 && global == 8);

  register int first asm("a0") = x, second asm("a1") = 20, last asm("a7") = 100;
  asm("add a0, a0, a1; add a0, a0, a7" : "+r"(first) : "r"(second), "r"(last));
  CHECK(first == 123);
  register int given asm("a2") = x, taken asm("a2");
  asm("li %1, 1; add a2, a2, %1" : "=r"(taken), "=&r"(y) : "r"(given));
  CHECK(taken == 4 && y == 1);

  long long wide = 0x100000000 + x;
  asm("addi %0, %0, 1" : "+r"(wide));
  CHECK(wide == 0x100000004);

  CHECK(__builtin_addi(x, -5) == (unsigned)-2 && __builtin_mulhu(x, -1) == 2);
  __builtin_sw(6, 0, (unsigned)&global);
  CHECK(global == 6 && __builtin_lw(4, (unsigned)list) == 2);

  unsigned quiet = hash();
  ALARM = CLOCK;
  asm volatile("csrw mtvec, %0; csrs mie, %1; csrsi mstatus, 8" : : "r"(tick), "r"(0x80));
  CHECK(hash() == quiet && ticks > 10 && (unsigned)tick % 4 == 0);
  return __riscv_mul + __riscv_atomic + __riscv_compressed - 3;
}
