#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void show_error(const char *what, int failed) {
  printf("%s: %s\n", what, failed ? strerror(errno) : "fine");
}

int main(void) {
  FILE *file = fopen("data", "w+");
  for (int i = 0; i < 2000; i++) {
    fprintf(file, "line %d\n", i);
  }
  printf("%ld\n", ftell(file));
  rewind(file);
  char line[5000];
  printf("%s", fgets(line, 5, file));
  int number = 0, count = fscanf(file, "%d", &number);
  printf(" %d %d %ld\n", count, number, ftell(file));
  ungetc('?', file);
  printf("%ld ", ftell(file));
  printf("%c\n", getc(file));
  fseek(file, 1, SEEK_CUR);
  fputs("LINE", file);
  fseek(file, 0, SEEK_SET);
  printf("%d ", (int)fread(line, 7, 700, file));
  printf("%.14s %.6s\n", line, line + 4894);
  fpos_t place;
  fgetpos(file, &place);
  fseek(file, -5, SEEK_END);
  printf("%d ", (int)fread(line, 2, 9, file));
  printf("%d %d\n", feof(file) != 0, ferror(file) != 0);
  fsetpos(file, &place);
  printf("%d %s", feof(file) != 0, fgets(line, sizeof line, file));
  printf("%d\n", fclose(file));

  file = fopen("data", "a");
  fputs("last", file);
  printf("%ld\n", ftell(file));
  show_error("reading", fgetc(file) == EOF && ferror(file));
  file = freopen("data", "r", file);
  show_error("writing", fputc('x', file) == EOF);
  clearerr(file);
  char *text = NULL;
  size_t room = 0;
  for (count = 0; getline(&text, &room, file) > 0; count++) {
    strcpy(line, text);
  }
  printf("%d %s\n", count, line);
  fclose(file);

  show_error("missing", !fopen("missing", "r"));
  show_error("exclusive", !fopen("data", "wx"));
  show_error("within a file", !fopen("data/x", "w"));
  show_error("rename", rename("data", "other"));
  show_error("remove", remove("data"));
  show_error("remove", remove("other"));
  show_error("close", close(77));
  show_error("open", open("other", O_RDONLY) < 0);

  file = tmpfile();
  fputs("temporary\n", file);
  rewind(file);
  printf("%s", fgets(line, sizeof line, file));

  fflush(stdout);
  static char buffer[BUFSIZ];
  setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  puts("flushed at the exit");
}
