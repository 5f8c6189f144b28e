/* Makes gcc use many kinds of instruction, section and relocation. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct point {
  int8_t x;
  int16_t y;
  int32_t z;
};

int zeros[10];
int scale = 3;
static const char *const names[] = {"one", "two", "twenty-one"};
static struct point points[4] = {{1, -2, 300000}, {-4, 5, -6}};
extern int absent(void) __attribute__((weak));

__attribute__((constructor)) static void prepare(void) { zeros[2] = 40; }

static int choose(int n) {
  switch (n) {
  case 0: return scale;
  case 1: return zeros[2] + 2;
  case 2: scale++; /* fall through */
  case 3: return scale * 77;
  case 4: return points[1].x;
  case 5: return (int)strlen(names[2]);
  case 6: return ~scale;
  case 7: return scale << 4;
  case 8: return -scale;
  default: return 0x1234;
  }
}
int pick(int) __attribute__((alias("choose")));
int (*volatile chooser)(int) = pick;

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

__attribute__((noinline)) static uint32_t mix(uint32_t seed, int rounds) {
  volatile uint8_t frame[300];
  for (int i = 0; i < rounds; i++) {
    seed ^= seed << 13;
    seed ^= seed >> 17;
    seed += seed / 7 + (uint32_t)((uint64_t)seed * 2654435761u >> 32);
    frame[i] = (uint8_t)seed;
  }
  return seed + frame[rounds - 1];
}

int work(void) {
  int values[10];
  for (int i = 0; i < 10; i++) {
    values[i] = chooser(i);
  }
  __asm__ volatile("nop");
  qsort(values, 10, sizeof values[0], compare);
  points[2] = points[scale & 1];
  printf("%d %d %s %s\n", values[0], values[9], names[scale % 3], names[0]);
  printf("%lx %ld %d\n", (unsigned long)mix(1, 200), (long)points[2].z, (int)(scale * 2.5f));
  return absent ? absent() : values[5];
}
