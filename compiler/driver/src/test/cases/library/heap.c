/* Random use of the heap, in which every block is checked before it goes. */
#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint16_t seed = 1;

static unsigned next(unsigned below) {
  seed = seed * 25173u + 13849;
  return (seed >> 4) % below;
}

int main(void) {
  static struct {
    unsigned char *memory, mark;
    size_t size;
  } blocks[24];
  int faults = 0;
  puts("start");
  char *first = sbrk(0);
  for (int round = 0; round < 600; round++) {
    unsigned i = next(24), way = next(5);
    size_t size = 1 + next(next(4) ? 40 : 300), kept = size < blocks[i].size ? size : blocks[i].size;
    for (size_t at = 0; at < blocks[i].size; at++) {
      faults += blocks[i].memory[at] != blocks[i].mark;
    }
    unsigned char *memory;
    if (way < 2) {
      memory = realloc(blocks[i].memory, size);
      faults += kept && (memory[0] != blocks[i].mark || memory[kept - 1] != blocks[i].mark);
    } else {
      free(blocks[i].memory);
      memory = way == 2 ? malloc(size) : way == 3 ? calloc(size, 1) : aligned_alloc(64, size);
      faults += (way == 3 && memory[size - 1]) || (way == 4 && (uintptr_t)memory % 64);
    }
    faults += (uintptr_t)memory % _Alignof(max_align_t) != 0;
    blocks[i].memory = memset(memory, blocks[i].mark = round, blocks[i].size = size);
  }
  printf("%d faults, and memory is used again: %d\n", faults, (char *)sbrk(0) - first < 12000);
  volatile size_t huge = SIZE_MAX;
  printf("%d %d", !malloc(huge), !calloc(huge / 2, 3));
  printf(" %d\n", errno == ENOMEM);
}
