int printf(const char *, ...);
int scanf(const char *, ...);
enum colour { RED, GREEN, BLUE };
static int idle; //~ W5230
static void never(void) {} //~ W5232
_Noreturn void stop(void);

int *escape(int list[4], int spare) { //~ W5261
  int local = sizeof list; //~ W5219
  return &local; //~ W5215
}

int falls(enum colour colour) {
  switch (colour) { //~ W5239
    case RED: return 1;
    case GREEN: return 2;
  }
} //~ W5237

int ends_well(int n) {
  int later, by_address;
  for (int i = 0; i < n; i++) {
    if (i > 0) {
      n -= later;
    }
    later = i;
  }
  scanf("%d", &by_address);
  while (1) {
    if (n > by_address) {
      return n;
    }
    stop();
  }
}

void many(int n, unsigned u, const char *text, char c) {
  int unused, set, sum, list[3]; //~ W5230 W5231
  set = 1;
  for (int i = 0; i < n; i++) {
    sum += i; //~ W5238
  }
  n == 1; //~ W5234
  if (n = 2) { n = n & 1 == 0; } //~ W5236 W5236
  if (n < u || text == "a"); //~ W5260 W5242 W5262
  printf("%s %ld %d\n", n, sum); //~ W5235 W5235 W5235
  printf("%5.*f %zu %%\n", n, 1.0f, sizeof n);
  scanf("%f %9[^]]", &n, &c); //~ W5235
  char *writable = text; //~ W5210
  long *other = &n; //~ W5209
  n = writable; //~ W5208
  c = 300 + other[c] * 0 + list[3]; //~ W5243 W5241
  c = 300; //~ W5211
  n = n / 0 + (n << 32); //~ W5212 W5213
  n = sizeof n > 8 ? n << 40 : undeclared(); //~ W5206
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-value"
  n + 1;
#pragma GCC diagnostic error "-Wunused-label"
fatal:; //~ E5119
#pragma GCC diagnostic pop
spare:; //~ W5233
}
