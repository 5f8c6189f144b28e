/* Runs a CP/M program on libz80ex, with the two BDOS calls that print. */
#include <stdio.h>
#include <z80ex/z80ex.h>

static Z80EX_BYTE memory[0x10000] = {[5] = 0xC9, 0x06, 0xFE};

static Z80EX_BYTE load(Z80EX_CONTEXT *cpu, Z80EX_WORD at, int fetch, void *data) { return memory[at]; }
static void store(Z80EX_CONTEXT *cpu, Z80EX_WORD at, Z80EX_BYTE value, void *data) { memory[at] = value; }
static Z80EX_BYTE input(Z80EX_CONTEXT *cpu, Z80EX_WORD port, void *data) { return 0xFF; }
static void output(Z80EX_CONTEXT *cpu, Z80EX_WORD port, Z80EX_BYTE value, void *data) {}
static Z80EX_BYTE vector(Z80EX_CONTEXT *cpu, void *data) { return 0xFF; }

int main(int count, char **arguments) {
  FILE *program = count == 2 ? fopen(arguments[1], "rb") : NULL;
  if (!program || !fread(memory + 0x100, 1, 0xFD00, program)) return 2;
  Z80EX_CONTEXT *cpu = z80ex_create(load, NULL, store, NULL, input, NULL, output, NULL, vector, NULL);
  z80ex_set_reg(cpu, regPC, 0x100);
  z80ex_set_reg(cpu, regSP, 0xFE04);
  for (Z80EX_WORD pc = 0x100; pc != 0; pc = z80ex_get_reg(cpu, regPC)) {
    if (pc == 5) {
      Z80EX_WORD de = z80ex_get_reg(cpu, regDE);
      if ((z80ex_get_reg(cpu, regBC) & 0xFF) == 2) putchar(de & 0xFF);
      else while (memory[de] != '$') putchar(memory[de++]);
    }
    z80ex_step(cpu);
  }
  return 0;
}
