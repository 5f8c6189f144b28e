/* Atomic accesses, where nothing can run between two instructions of a program. Where interrupts
   can, only the program knows how to hold them off, so it must define these itself. */
#include <stdint.h>

#ifndef __OPWRIGHT_INTERRUPTS__
/* The labels keep gcc from taking these for its built-in functions. */
#define ROUTINES(size, type)                                                                      \
  type load##size(const volatile void *, int) __asm__("__atomic_load_" #size);                    \
  void store##size(volatile void *, type, int) __asm__("__atomic_store_" #size);                  \
  _Bool swap##size(volatile void *, void *, type, int, int)                                       \
      __asm__("__atomic_compare_exchange_" #size);                                                \
                                                                                                  \
  type load##size(const volatile void *object, int order) {                                       \
    (void)order;                                                                                  \
    return *(const volatile type *)object;                                                        \
  }                                                                                               \
                                                                                                  \
  void store##size(volatile void *object, type value, int order) {                                \
    (void)order;                                                                                  \
    *(volatile type *)object = value;                                                             \
  }                                                                                               \
                                                                                                  \
  _Bool swap##size(volatile void *object, void *expected, type value, int success, int failure) { \
    type old = load##size(object, failure);                                                       \
    if (old != *(type *)expected) {                                                               \
      *(type *)expected = old;                                                                    \
      return 0;                                                                                   \
    }                                                                                             \
    store##size(object, value, success);                                                          \
    return 1;                                                                                     \
  }

ROUTINES(1, uint8_t)
ROUTINES(2, uint16_t)
ROUTINES(4, uint32_t)
ROUTINES(8, uint64_t)

void fence(void) __asm__("__sync_synchronize");
void fence(void) {}
#endif
