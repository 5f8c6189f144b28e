#include "check.h"

static char trail[16];
static int steps;

static void note(char *name) { trail[steps++] = *name; }
#define NOTED __attribute__((cleanup(note))) char

static int cleanups(int leave) {
  NOTED a = 'a';
  for (int i = 0; i < 2; i++) {
    NOTED b = 'b';
    if (i == 0) {
      continue;
    }
    NOTED c = 'c';
    if (leave) {
      goto out;
    }
  }
out:
  return steps;
}

static int classify(long long value) {
  switch (value) {
    case -5 ... -1: return 1;
    case 0: case 1: case 2: case 4: case 5: value++;
    case 1LL << 40: return value == 3 ? 3 : 2;
    default: return 0;
  }
}

static int interpret(const char *code) {
  static void *const actions[] = {&&add, &&twice, &&stop};
  int value = 0;
  goto *actions[*code++ - '0'];
add:
  value++;
  goto *actions[*code++ - '0'];
twice:
  value *= 2;
  goto *actions[*code++ - '0'];
stop:
  return value;
}

static void duff(char *to, const char *from, int count) {
  int rounds = (count + 2) / 3;
  switch (count % 3) {
    case 0: do { *to++ = *from++;
    case 2:      *to++ = *from++;
    case 1:      *to++ = *from++;
            } while (--rounds > 0);
  }
}

static int trace(int n, int matrix[n][n]) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    total += matrix[i][i];
  }
  return total + (sizeof *matrix != n * sizeof(int));
}

static void variable_lengths(int n) {
  int matrix[n][n], (*row)[n] = matrix;
  typedef char line[n++];
  for (int i = 0; i < 9; i++) {
    matrix[i / 3][i % 3] = i;
  }
  CHECK(trace(3, matrix) == 12 && sizeof(line) == 3 && n == 4 && (*++row)[0] == 3 && row - matrix == 1);
  /* Each round frees its array, or the stack would run out. */
  for (i32 i = 0; i < 20000; i++) {
    char buffer[n * 500];
    buffer[0] = 1;
    if (i % 2 && buffer[0]) {
      continue;
    }
  }
  _Alignas(64) char fixed[3], varying[n];
  CHECK((__UINTPTR_TYPE__)fixed % 64 == 0 && (__UINTPTR_TYPE__)varying % 64 == 0);
}

void never_defined(void);

int main(void) {
  CHECK(cleanups(1) == 3 && SAME_TEXT(trail, "bcba"));
  CHECK(classify(-3) == 1 && classify(2) == 3 && classify(3) == 0 && classify(1LL << 40) == 2);
  CHECK(interpret("01012") == 6);
  char copy[8] = "";
  duff(copy, "abcdefg", 7);
  CHECK(SAME_TEXT(copy, "abcdefg"));
  variable_lengths(3);
  CHECK(({ __label__ done; __auto_type x = 3; if (x) goto done; x = 0; done: x + 1; }) == 4);
  if (sizeof(char) == 2) {
    never_defined();
  }
  typedef int name;
  { name name = 2; CHECK((name) * 2 == 4); }
  return 0;
}
