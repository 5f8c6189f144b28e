/* Counts primes in an array of flags. */
static unsigned char flags[1000];

static unsigned count_primes(unsigned limit) {
  unsigned i, k, count = 0;
  for (i = 0; i < limit; i++) flags[i] = 1;
  for (i = 2; i < limit; i++) {
    if (flags[i]) {
      count++;
      for (k = i + i; k < limit; k += i) flags[k] = 0;
    }
  }
  return count;
}

volatile unsigned limit = 1000;

int main(void) {
  unsigned char round;
  unsigned sum = 0;
  for (round = 0; round < 5; round++) sum += count_primes(limit);
  return sum & 127;
}
