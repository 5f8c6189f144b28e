#include <inttypes.h>
#include <stdlib.h>

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }
intmax_t imaxabs(intmax_t x) { return x < 0 ? -x : x; }

div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
lldiv_t lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }
imaxdiv_t imaxdiv(intmax_t a, intmax_t b) { return (imaxdiv_t){a / b, a % b}; }

/* One less than the state, so that the first seed of 1 needs no initial value. */
static uint32_t state_less_one;

void srand(unsigned seed) { state_less_one = (uint32_t)seed - 1; }

/* The C standard's example generator. */
int rand(void) {
  uint32_t state = (state_less_one + 1) * UINT32_C(1103515245) + 12345;
  state_less_one = state - 1;
  return state >> 16 & RAND_MAX;
}
