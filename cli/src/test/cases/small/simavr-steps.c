/* Runs a raw program on simavr. Prints the state after each instruction, and the RAM at the end. */
#include <sim_avr.h>
#include <stdio.h>

static void print_bytes(const uint8_t *bytes, int count) {
  printf("= ");
  for (int at = 0; at < count; at++) {
    printf("%02x", bytes[at]);
  }
}

int main(int argc, char **argv) {
  avr_t *avr = avr_make_mcu_by_name("atmega328p");
  FILE *program = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!avr || !program || avr_init(avr) != 0) {
    return 1;
  }
  avr->codeend = fread(avr->flash, 1, avr->flashend + 1, program);
  while (avr_run(avr) == cpu_Running) {
    int sreg = 0;
    for (int bit = 0; bit < 8; bit++) {
      sreg |= !!avr->sreg[bit] << bit;
    }
    print_bytes(avr->data, 32);
    printf(" %x %x %x %llu\n", sreg, avr->data[R_SPH] << 8 | avr->data[R_SPL], avr->pc,
           (unsigned long long)avr->cycle);
  }
  print_bytes(avr->data + 0x100, 0x800);
  printf("\n");
  return avr->state != cpu_Done;
}
