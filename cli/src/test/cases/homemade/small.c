#include <unistd.h>
static unsigned char list[5] = {9, 3, 200, 1, 40};
static volatile int five = 5;
int main(void) {
  int total = 0;
  for (int i = 0; i < five; i++) total += list[i] * (i + 1);
  for (; total; total /= 10) { char digit = '0' + total % 10; write(1, &digit, 1); }
  return five;
}
