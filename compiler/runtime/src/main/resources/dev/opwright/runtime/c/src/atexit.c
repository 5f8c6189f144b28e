#include <stdlib.h>
#include <unistd.h>

/* The standard asks for room for 32. */
struct handlers {
  void (*functions[32])(void);
  unsigned char count;
};

static struct handlers normal, quick;

static int add(struct handlers *list, void (*function)(void)) {
  if (list->count == sizeof list->functions / sizeof *list->functions) {
    return -1;
  }
  list->functions[list->count++] = function;
  return 0;
}

static void run(struct handlers *list) {
  while (list->count) {
    list->functions[--list->count]();
  }
}

int atexit(void (*function)(void)) { return add(&normal, function); }

int at_quick_exit(void (*function)(void)) { return add(&quick, function); }

void __run_exit_handlers(void) { run(&normal); }

void quick_exit(int status) {
  run(&quick);
  _exit(status);
}
