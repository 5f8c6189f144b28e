/* Exits with the line of the first check that fails. */
#include <stdlib.h>
#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__))

volatile int three = 3, ticks;

__attribute__((naked)) int difference(int a, int b) {
  asm(".syntax unified\n\tsubs r0, r0, r1\n\tbx lr");
}

__attribute__((interrupt)) void tick(void) { ticks++; }

void _start(void);
__attribute__((section(".vectors"))) void (*const vectors[])(void) = {
    (void (*)(void))0x20004000, _start, [15] = tick};

int main(void) {
  int x = three, y;
  CHECK(difference(9, 2) == 7);
  asm(".syntax unified");
  asm("mov %0, %1; add %0, %0, %2" : "=&l"(y) : "i"(7), "l"(x) : "cc");
  CHECK(y == 10);
  asm("ldr %0, =0x12345678" : "=l"(y));
  asm(".rept 600; nop; .endr");
  CHECK(y == 0x12345678 && __builtin_rev(y) == 0x78563412);
  long long wide = 0xFFFFFFFFLL + x - 3;
  asm("add %Q0, #1; adc %R0, %1" : "+l"(wide) : "l"(x) : "cc");
  CHECK(wide == 0x400000000);

  *(volatile int *)0xE000E014 = 500;
  *(volatile int *)0xE000E010 = 7;
  while (ticks < 5) {
    __builtin_wfi();
  }
  return __ARM_ARCH - 6;
}
