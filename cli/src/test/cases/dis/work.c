/* Each way in which compiled code holds an address: a jump table, pointers in data, callbacks. */
static const char *const names[] = {"zero ", "one ", "two ", "three ", "four "};
int total;

static long call(long number, long first, const void *second, long third) {
  register long a0 __asm__("a0") = first, a2 __asm__("a2") = third, a7 __asm__("a7") = number;
  register const void *a1 __asm__("a1") = second;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}

__attribute__((noinline)) static void print(const char *text) {
  while (*text) call(64, 1, text++, 1);
}

static int twice(int n) { return 2 * n; }
static int negated(int n) { return -n; }
static int inverted(int n) { return ~n; }
int (*steps[])(int) = {twice, negated};

__attribute__((noinline)) int apply(int (*step)(int), int n) { return step(n) + 1; }

__attribute__((noinline)) void choose(int n) {
  switch (n) {
    case 0: print("a "); break;
    case 1: total += 65560; break;
    case 2: total = apply(inverted, total); break;
    case 3: print(names[total & 3]); break;
    case 4: total = steps[total & 1](total); break;
    case 5: total ^= 21; print("b "); break;
    case 6: print(names[4]); break;
    default: total = total == 0;
  }
}

void _start(void) {
  for (int n = 0; n < 40; n++) {
    choose(n % 9);
    print(names[(unsigned)total % 5]);
  }
  call(93, total & 63, 0, 0);
}
