/* What runs before and after `main`. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int, char **, char **);
void __run_constructors(int32_t, char **, char **);
void __run_destructors(void);
void __run_exit_handlers(void);

#ifdef NEEDS_OUTER_EXIT
/* An object with its own copy of the library ends through the program's, if there is one. */
__attribute__((weak)) void __outer_exit(int);
#endif

extern char **__environment;

__NORETURN void __start_program(int count, char **arguments) {
  char **environment = arguments + count + 1;
#ifdef NEEDS_ENVIRONMENT
  __environment = environment;
#endif
#ifdef NEEDS_CONSTRUCTORS
  __run_constructors(count, arguments, environment);
#endif
  exit(main(count, arguments, environment));
}

void exit(int status) {
#ifdef NEEDS_EXIT_HANDLERS
  __run_exit_handlers();
#endif
#ifdef NEEDS_DESTRUCTORS
  __run_destructors();
#endif
#ifdef NEEDS_FILES
  fflush(NULL);
#endif
#ifdef NEEDS_OUTER_EXIT
  if (__outer_exit) {
    __outer_exit(status);
  }
#endif
  _exit(status);
}

#ifndef NEEDS_OUTER_EXIT
void __outer_exit(int status) { exit(status); }
#endif

void _Exit(int status) { _exit(status); }
