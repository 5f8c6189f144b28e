/* The constructors and destructors of a program that is linked from objects. */
#include <stdint.h>

typedef void constructor(int, char **, char **);
typedef void destructor(void);

/* Our linker provides these even under a script that names no such bounds. */
extern constructor *__rt_preinit_array_start[], *__rt_preinit_array_end[];
extern constructor *__rt_init_array_start[], *__rt_init_array_end[];
extern destructor *__rt_fini_array_start[], *__rt_fini_array_end[];

static void run(constructor **list, constructor **end, int count, char **arguments,
                char **environment) {
  while (list < end) {
    (*list++)(count, arguments, environment);
  }
}

void __run_constructors(int32_t count, char **arguments, char **environment) {
#ifdef NEEDS_PRECONSTRUCTORS
  run(__rt_preinit_array_start, __rt_preinit_array_end, count, arguments, environment);
#endif
  run(__rt_init_array_start, __rt_init_array_end, count, arguments, environment);
}

void __run_destructors(void) {
  for (destructor **list = __rt_fini_array_end; list > __rt_fini_array_start;) {
    (*--list)();
  }
}
