/* With examples/mac.isa, the statement in `dot` becomes one multiply-and-add instruction. */
#include <stdio.h>

enum { COUNT = 100 };
static int a[COUNT], b[COUNT];

static int dot(void) {
  int sum = 0;
  for (int i = 0; i < COUNT; i++) {
    sum += a[i] * b[i];
  }
  return sum;
}

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    a[i] = i;
    b[i] = COUNT - 1 - i;
  }
  printf("%d\n", dot());
}
