/* A freestanding program with tables, strings, jump tables, statics and calls into another file. */
void print(const char *text);
void print_number(unsigned long value);
void leave(int status);
extern int calls;

static int counter = 3;
static char sieve[5000];
static const char *const names[] = {"zero", "one", "two\t\"2\"", "thr\351e" + 4};
static const long long wide[] = {0x123456789abcdef0, -2};
struct shape { short sides; char tag; int (*area)(int); };

static int square(int side) { return side * side; }
static int triangle(int side) { return side * (side + 1) / 2; }
struct shape shapes[] = {{4, 's', square}, {3, 't', triangle}};

__attribute__((weak)) int chosen(void) { return 1; }

__attribute__((noinline)) static int pick(int n) {
  switch (n) {
  case 0: return counter++;
  case 1: return counter * 1000003;
  case 2: return counter << 20;
  case 3: return (signed char)(counter + 200) + 100;
  case 4: return (unsigned short)(counter - 9);
  case 5: return 77 % counter;
  default: return n;
  }
}

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

void _start(void) {
  int primes = 0;
  for (int i = 2; i < 5000; i++) {
    primes += !sieve[i];
    for (int j = 2 * i; j < 5000; j += i) sieve[j] = 1;
  }
  print_number(primes);
  for (volatile int i = 0; i < 7; i++) print_number(pick(i));
  for (volatile int i = 0; i < 4; i++) print(names[i]);
  print("\n");
  for (volatile int i = 0; i < 2; i++) {
    print_number(shapes[i].area(shapes[i].sides + shapes[i].tag));
    print_number((unsigned)(wide[i] >> 36));
  }
  print_number(fibonacci(20));
  print_number(chosen());
  print_number(calls);
  leave(42);
}
