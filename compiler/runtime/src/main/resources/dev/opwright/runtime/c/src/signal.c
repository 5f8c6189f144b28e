#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

typedef void handler(int);

static handler *handlers[SIGTERM];

static int is_signal(int number) {
  if (number < 1 || number > SIGTERM) {
    errno = EINVAL;
    return 0;
  }
  return 1;
}

/* The status is the one that a shell reports for a program that the signal has ended. */
static __NORETURN void end_by(int number) { _exit(128 + number); }

handler *signal(int number, handler *next) {
  if (!is_signal(number)) {
    return SIG_ERR;
  }
  handler *earlier = handlers[number - 1];
  handlers[number - 1] = next;
  return earlier;
}

int raise(int number) {
  if (!is_signal(number)) {
    return -1;
  }
  handler *current = handlers[number - 1];
  if (current == SIG_DFL) {
    end_by(number);
  }
  if (current != SIG_IGN) {
    current(number);
  }
  return 0;
}

void abort(void) {
#ifdef NEEDS_SIGNALS
  raise(SIGABRT);
#endif
  end_by(SIGABRT);
}

__NORETURN void __longjmp(jmp_buf, int32_t);

void longjmp(jmp_buf buffer, int value) { __longjmp(buffer, value ? value : 1); }
