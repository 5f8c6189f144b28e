int calls;
static int counter = 10;

static long system_call(long number, long a, long b, long c) {
  register long a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c;
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}

int chosen(void) { return ++counter; }

void print(const char *text) {
  long length = 0;
  while (text[length]) length++;
  calls++;
  system_call(64, 1, (long)text, length);
}

void print_number(unsigned long value) {
  char digits[24], *at = digits + 22;
  at[0] = '\n';
  at[1] = 0;
  do *--at = '0' + value % 10; while (value /= 10);
  print(at);
}

void leave(int status) { system_call(93, status, 0, 0); }
