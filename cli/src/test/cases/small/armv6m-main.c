/* Firmware with its own vector table, on newlib with semihosting. */
#include <stdint.h>
#include <stdio.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

int work(void);
void _start(void);
volatile unsigned ticks;
static char order[8];
static volatile int steps;

static void note(char c) { order[steps++] = c; }
void unexpected(void) { for (;;) {} }
void nmi(void) __attribute__((weak, alias("unexpected")));
void systick(void) { ticks++; }
void svcall(void) { note('s'); }
void pendsv(void) { note('p'); }
void irq1(void) { note('1'); }

void irq0(void) {
  note('(');
  REGISTER(0xE000ED04) = 1 << 28; /* PendSV is less urgent, and waits. */
  REGISTER(0xE000E200) = 2;       /* Interrupt 1 is more so. */
  __asm__ volatile("isb");
  note(')');
}

__attribute__((section(".vectors"), used)) void (*const vectors[])(void) = {
    (void (*)(void))0x20004000, _start, nmi, unexpected, [11] = svcall, [14] = pendsv, systick, irq0, irq1};

int main(void) {
  REGISTER(0xE000E014) = 9999;
  REGISTER(0xE000E018) = 0;
  REGISTER(0xE000E010) = 7;
  while (ticks < 100) {
    __asm__ volatile("wfi");
  }
  REGISTER(0xE000ED20) = 0xC0u << 16;
  REGISTER(0xE000E400) = 0x4080;
  REGISTER(0xE000E100) = 3;
  __asm__ volatile("cpsid i");
  REGISTER(0xE000E200) = 1;
  note('-');
  __asm__ volatile("cpsie i; isb; svc #0");
  printf("%u %s\n", ticks, order);
  return work();
}
