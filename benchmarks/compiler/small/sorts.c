/* Insertion sort, quicksort and binary search on ints. */
static int numbers[200];
static unsigned seed = 7;

static void shuffle(void) {
  unsigned char i;
  for (i = 0; i < 200; i++) {
    seed ^= seed << 7;
    seed ^= seed >> 9;
    seed ^= seed << 8;
    numbers[i] = (int)(seed >> 2) - 5000;
  }
}

void insertion(int *v, int n) {
  int i, j, x;
  for (i = 1; i < n; i++) {
    x = v[i];
    for (j = i; j > 0 && v[j - 1] > x; j--) v[j] = v[j - 1];
    v[j] = x;
  }
}

void quick(int *low, int *high) {
  int *i = low, *j = high;
  int pivot = *low, t;
  while (i <= j) {
    while (*i < pivot) i++;
    while (*j > pivot) j--;
    if (i <= j) {
      t = *i;
      *i++ = *j;
      *j-- = t;
    }
  }
  if (low < j) quick(low, j);
  if (i < high) quick(i, high);
}

int search(const int *v, int n, int x) {
  int low = 0, high = n, middle;
  while (low < high) {
    middle = (low + high) >> 1;
    if (v[middle] < x) low = middle + 1;
    else high = middle;
  }
  return low;
}

int main(void) {
  int i, sum = 0;
  shuffle();
  insertion(numbers, 100);
  shuffle();
  quick(numbers, numbers + 199);
  for (i = 0; i < 200; i += 3) sum += search(numbers, 200, numbers[i]);
  return sum & 127;
}
