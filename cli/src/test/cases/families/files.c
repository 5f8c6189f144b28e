/* Passes its argument through a file. */
#include <stdio.h>

int main(int count, char **words) {
  char line[20];
  FILE *file = fopen("kept", "w");
  fputs(words[1], file);
  fclose(file);
  file = fopen("kept", "r");
  printf("%d %s\n", count, fgets(line, sizeof line, file));
  return fopen("../outside", "w") ? 1 : 7;
}
