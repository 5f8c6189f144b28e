int printf(const char *, ...);

int counter = 40;
static volatile long double half = 0.5;

int twice(int x) { return 2 * x; }

__attribute__((constructor(101))) static void count(void) { counter += __builtin_popcount(counter - 8); }

__attribute__((destructor)) static void last(void) { printf("last %Lg\n", half * 3); }
