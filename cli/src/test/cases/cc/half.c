#include <stdio.h>

int doubled(int) __asm__("Mixed.Double");

int half(int x) { return doubled(x) / 2; }

void say(void) {
  setvbuf(stdout, NULL, _IOFBF, 100);
  printf("flushed\n");
}
