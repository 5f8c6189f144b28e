/* Products, quotients and remainders of ints. */
static int a[8][8], b[8][8], c[8][8];

void multiply(void) {
  unsigned char i, j, k;
  int sum;
  for (i = 0; i < 8; i++)
    for (j = 0; j < 8; j++) {
      for (sum = 0, k = 0; k < 8; k++) sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}

unsigned digits(unsigned n) {
  unsigned sum = 0;
  for (; n; n /= 10) sum += n % 10;
  return sum;
}

unsigned gcd(unsigned x, unsigned y) {
  unsigned t;
  while (y) {
    t = x % y;
    x = y;
    y = t;
  }
  return x;
}

int main(void) {
  unsigned char i, j;
  unsigned sum = 0;
  for (i = 0; i < 8; i++)
    for (j = 0; j < 8; j++) {
      a[i][j] = i * 9 + j;
      b[i][j] = 40 - j * 3 + i;
    }
  multiply();
  for (i = 0; i < 8; i++)
    for (j = 0; j < 8; j++) sum += digits(c[i][j]) + gcd(c[i][j], 840);
  return sum & 127;
}
