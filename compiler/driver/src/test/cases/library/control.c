/* The order of all that runs around main, jumps and signals. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf place;

static void dive(int depth) {
  if (!depth) {
    longjmp(place, 0);
  }
  dive(depth - 1);
}

static void handle(int number) { printf("signal %d\n", number); }
static void first(void) { puts("registered first"); }
static void second(void) { puts("registered second"); }

__attribute__((constructor)) static void late(void) { puts("constructor"); }
__attribute__((constructor(200))) static void early(void) { puts("constructor 200"); }
__attribute__((destructor(200))) static void last(void) { puts("destructor 200"); }
__attribute__((destructor)) static void sooner(void) { puts("destructor"); }

/* A name that the library also has for a primitive. */
int read(void) { return 5; }

int main(int count, char **arguments, char **environment) {
  atexit(first);
  atexit(second);
  volatile int jumps = 0;
  if (setjmp(place) == 1) {
    jumps++;
  }
  if (jumps < 3) {
    dive(4);
  }
  signal(SIGINT, handle);
  raise(SIGINT);
  printf("%d %d %d %d\n", jumps, !arguments[count], environment != NULL, !getenv("NO_SUCH_VARIABLE"));
  printf("%d %d\n", read(), getchar());
}
