int printf(const char *, ...), puts(const char *), twice(int), add3(int);
void *malloc(__SIZE_TYPE__);
__attribute__((weak)) int absent(void);

extern int counter;
int zeros[10];
__attribute__((section(".settings"))) int setting = 9;

__attribute__((section(".fast"))) int fast(int x) { return x + setting; }

__attribute__((constructor)) static void first(void) { puts("first"); }

int main(void) {
  int *place = malloc(sizeof *place);
  *place = twice(5);
  printf("%d %d %d %d %d %d\n", *place, ++counter, zeros[3], add3(1), fast(1), absent != 0);
  return 7;
}
