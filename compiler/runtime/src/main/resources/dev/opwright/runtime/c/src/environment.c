/* The surroundings of a program: variables, commands, the locale and the modes of arithmetic. */
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

char **__environment;
extern char **environ __attribute__((alias("__environment")));

char *getenv(const char *name) {
  size_t length = strlen(name);
  for (char **entry = __environment; entry && *entry; entry++) {
    if (!strncmp(*entry, name, length) && (*entry)[length] == '=') {
      return *entry + length + 1;
    }
  }
  return NULL;
}

/* There is no command processor. */
int system(const char *command) {
  if (!command) {
    return 0;
  }
  errno = ENOSYS;
  return -1;
}

char *setlocale(int category, const char *name) {
  int known = !name || !*name || !strcmp(name, "C") || !strcmp(name, "POSIX") || !strcmp(name, "C.UTF-8");
  return known && category >= 0 && category <= LC_ALL ? "C" : NULL;
}

struct lconv *localeconv(void) {
  static const struct lconv plain = {".",      "",       "",       "",       "",       "",
                                     "",       "",       "",       "",       CHAR_MAX, CHAR_MAX,
                                     CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
                                     CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX};
  return (struct lconv *)&plain;
}

int feclearexcept(int exceptions) { return exceptions != 0; }
int feraiseexcept(int exceptions) { return exceptions != 0; }
int fetestexcept(int exceptions) { return exceptions & FE_ALL_EXCEPT; }
int fegetround(void) { return FE_TONEAREST; }
int fesetround(int mode) { return mode != FE_TONEAREST; }
int fegetenv(fenv_t *saved) { return *saved = 0; }
int feholdexcept(fenv_t *saved) { return *saved = 0; }
int fesetenv(const fenv_t *saved) { return saved != FE_DFL_ENV && *saved != 0; }
int feupdateenv(const fenv_t *saved) { return fesetenv(saved); }

int fegetexceptflag(fexcept_t *flags, int exceptions) {
  *flags = 0;
  return exceptions != 0;
}

int fesetexceptflag(const fexcept_t *flags, int exceptions) { return (*flags | exceptions) != 0; }
