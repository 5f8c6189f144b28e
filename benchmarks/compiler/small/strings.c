/* Copies, compares, reverses and searches text, through pointers. */
static char line[80], other[80];
static const char *const words[] = {"accumulator", "carry", "zero page", "index", "stack", "opcode"};

char *append(char *to, const char *from) {
  while ((*to = *from++) != 0) to++;
  return to;
}

int compare(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return (unsigned char)*a - (unsigned char)*b;
}

void reverse(char *first, char *last) {
  char c;
  for (; first < last; first++, last--) {
    c = *first;
    *first = *last;
    *last = c;
  }
}

void capitals(char *p) {
  for (; *p; p++)
    if (*p >= 'a' && *p <= 'z') *p -= 32;
}

const char *find(const char *text, const char *word) {
  const char *a, *b;
  for (; *text; text++) {
    for (a = text, b = word; *b && *a == *b; a++) b++;
    if (!*b) return text;
  }
  return 0;
}

int main(void) {
  unsigned char round, i;
  int sum = 0;
  char *end;
  for (round = 0; round < 20; round++) {
    end = line;
    for (i = 0; i < 6; i++) end = append(end, words[i]);
    for (i = 0; i < 6; i++) sum += find(line, words[i]) - line;
    append(other, line);
    sum += compare(line, other);
    reverse(other, other + (end - line) - 1);
    capitals(other);
    sum += other[round];
  }
  return sum & 127;
}
