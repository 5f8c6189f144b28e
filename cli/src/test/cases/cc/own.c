#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int written;
static char pool[8] = "dirty";

ssize_t write(int file, const void *bytes, size_t count) {
  written += count;
  return count;
}

void *malloc(size_t size) { return pool; }

int main(void) {
  printf("%d\n", 123);
  return written == 4 && calloc(2, 4) == pool && !pool[0];
}
