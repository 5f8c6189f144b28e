// Uses the instruction of mac.isa from stock gcc. The exit status is the dot product, 70.
//
//   opwright gen gas --isa examples/mac.isa -o out
//   riscv64-unknown-elf-gcc -march=rv32im -mabi=ilp32 -O2 -nostdlib -Wl,--no-relax -Iout \
//       examples/mac-dot-product.c -o out/dot
//   opwright run --isa examples/mac.isa out/dot
#include "rv32mac.h"

unsigned left[] = {1, 2, 3, 4};
unsigned right[] = {5, 6, 7, 8};

void _start(void) {
  unsigned sum = 0;
  for (int i = 0; i < 4; i++) {
    sum = rv32mac_mac(sum, left[i], right[i]);
  }
  register unsigned status __asm__("a0") = sum;
  __asm__ volatile("li a7, 93; ecall" : : "r"(status) : "a7");
}
