#include <stdio.h>
#include "rv32imc_decoder.h"

int main(void) {
  const uint8_t bytes[] = {0xe3, 0x0c, 0xb5, 0xfe};
  rv32imc_instruction d;
  char text[8];
  if (!rv32imc_decode(&d, bytes, sizeof bytes, 0x100) || d.kind != RV32IMC_KIND_BEQ) {
    return 1;
  }
  int length = (int) rv32imc_print(&d, text, sizeof text);
  printf("%s %d %d %x %d %d %s\n", rv32imc_kind_name(d.kind), (int) rv32imc_get_rs1(&d),
         (int) rv32imc_get_rs2(&d), (int) rv32imc_get_target(&d), d.length, length, text);
  return 0;
}
