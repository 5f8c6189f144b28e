#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
  char text[12] = "";
  *stpncpy(mempcpy(text, "abAB", 4), "ab", 5) = '!';
  printf("%s %s %s [%s]", text, (char *)memrchr(text, 'a', 7), strcasestr(text, "BA"),
         strchrnul(text, 'x'));
  printf(" %s %d\n", (char *)memmem(text, 7, "Ba", 2), !memmem(text, 4, "Ba", 2));
  printf("%d %d %d %d\n", ffs(0), ffs(12), ffsl(1L << 20), ffsll(1LL << 40));

  struct stat facts;
  FILE *file = fopen("sized", "w");
  fputs("12345", file);
  fflush(file);
  int result = fstat(fileno(file), &facts);
  printf("%d %d %ld\n", result, S_ISREG(facts.st_mode), (long)facts.st_size);
  fputs("6", file);
  fclose(file);
  result = stat("sized", &facts);
  printf("%d %ld\n", result, (long)facts.st_size);
  result = stat(".", &facts);
  printf("%d %d\n", result, S_ISDIR(facts.st_mode));
  remove("sized");
  result = stat("sized", &facts);
  printf("%d %d ", result, errno == ENOENT);
  printf("%d\n", fstat(99, &facts));

  int own = open("own", O_CREAT | O_WRONLY, 0500);
  result = stat("own", &facts);
  printf("%d %o ", result, (unsigned)facts.st_mode);
  remove("own");
  write(own, "abc", 3);
  result = fstat(own, &facts);
  printf("%d %o %ld ", result, (unsigned)facts.st_mode, (long)facts.st_size);
  printf("%d\n", stat("", &facts));
  return 0;
}
