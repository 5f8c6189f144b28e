#include <unistd.h>

char greeting[] = "data\n";
int zero;

int main(int count, char **words) {
  char key;
  write(1, greeting, 5);
  for (int i = 1; i < count; i++) write(1, words[i], 2);
  while (count > 1 && read(0, &key, 1) > 0) write(1, &key, 1);
  return 40 + zero;
}
