/* Counts three interrupts, with each processor's usual handler. */
static volatile unsigned char ticks;

#if defined __AVR__
__attribute__((signal)) void __vector_16(void) { ticks++; }
static void enable(void) {
  *(volatile char *)0x45 = 1;
  *(volatile char *)0x6E = 1;
  __asm__ volatile("sei");
}
#elif defined __arm__
void SysTick_Handler(void) { ticks++; }
static void enable(void) {
  *(volatile int *)0xE000E014 = 1000;
  *(volatile int *)0xE000E010 = 7;
}
#else
__attribute__((interrupt)) void nmi_handler(void) { ticks++; }
static void enable(void) {}
#endif

int main(void) {
  enable();
  while (ticks < 3) {}
  return ticks;
}
