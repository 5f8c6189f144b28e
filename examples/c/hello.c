#include <stdio.h>

int main(void) {
  printf("Hello from C, with an int of %d bits!\n", 8 * (int)sizeof(int));
}
