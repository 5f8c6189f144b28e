#include <stdio.h>

int main(int count, char **words) {
  printf("Hello, %s\n", words[count - 1]);
  FILE *file = fopen("note.txt", "w");
  fputs("written", file);
  fclose(file);
  char text[20] = "";
  fread(text, 1, sizeof text - 1, fopen("note.txt", "r"));
  puts(text);
  return 5;
}
