/* Float-heavy programs for benchmarks/emulator/compare: `floats bodies STEPS`, `floats matrix SIZE`.
   Build it with riscv64-linux-gnu-gcc -O2 -static floats.c -lm. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BODIES = 6 };

static struct { double at[3], speed[3], mass; } bodies[BODIES];

static void attract(long steps) {
  for (int i = 0; i < BODIES; i++) {
    bodies[i].mass = i == 0 ? 40 : 0.01 * i;
    bodies[i].at[0] = 3.1 * i;
    bodies[i].at[2] = 0.1 * i;
    bodies[i].speed[1] = i == 0 ? 0 : sqrt(40 / (3.1 * i));
  }
  while (steps-- > 0) {
    for (int i = 0; i < BODIES; i++) {
      for (int j = i + 1; j < BODIES; j++) {
        double apart[3], square = 0;
        for (int k = 0; k < 3; k++) {
          apart[k] = bodies[i].at[k] - bodies[j].at[k];
          square += apart[k] * apart[k];
        }
        double pull = 0.01 / (square * sqrt(square));
        for (int k = 0; k < 3; k++) {
          bodies[i].speed[k] -= apart[k] * bodies[j].mass * pull;
          bodies[j].speed[k] += apart[k] * bodies[i].mass * pull;
        }
      }
    }
    for (int i = 0; i < BODIES; i++) {
      for (int k = 0; k < 3; k++) bodies[i].at[k] += 0.01 * bodies[i].speed[k];
    }
  }
  printf("%a %a\n", bodies[1].at[0], bodies[BODIES - 1].at[1]);
}

static void multiply(int size) {
  double *a = malloc(sizeof *a * size * size), *b = malloc(sizeof *b * size * size);
  double *product = calloc(size * size, sizeof *product), total = 0;
  for (int i = 0; i < size * size; i++) {
    a[i] = i % 17 / 7.0;
    b[i] = 1.0 / (1 + i % 23);
  }
  for (int i = 0; i < size; i++) {
    for (int k = 0; k < size; k++) {
      for (int j = 0; j < size; j++) product[i * size + j] += a[i * size + k] * b[k * size + j];
    }
  }
  for (int i = 0; i < size * size; i++) total += product[i];
  printf("%a\n", total);
}

int main(int count, char **words) {
  if (count != 3) return 2;
  if (strcmp(words[1], "bodies") == 0) {
    attract(atol(words[2]));
  } else {
    multiply(atoi(words[2]));
  }
  return 0;
}
