static volatile int far = 1000;
static int down(int n) { return n ? down(n - 1) ^ far : 0; }
int main(void) { return down(far); }
