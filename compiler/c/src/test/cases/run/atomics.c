#include "check.h"

/* The routines that a program with interrupts would write. */
static int loads, swaps;

u32 load(const volatile void *object, int order) __asm__("__atomic_load_4");
u32 load(const volatile void *object, int order) { return loads++, *(const volatile u32 *)object; }

void store(volatile void *object, u32 value, int order) __asm__("__atomic_store_4");
void store(volatile void *object, u32 value, int order) { *(volatile u32 *)object = value; }

_Bool swap(volatile void *, void *, u32, int, int) __asm__("__atomic_compare_exchange_4");
_Bool swap(volatile void *object, void *expected, u32 value, int success, int failure) {
  volatile u32 *word = object;
  if (swaps++ == 0) {
    *word += 100; /* As if a handler had run since the load. */
  }
  if (*word != *(u32 *)expected) {
    *(u32 *)expected = *word;
    return 0;
  }
  *word = value;
  return 1;
}

int main(void) {
  _Atomic i32 count = 1;
  i32 before = count++;
#ifdef __OPWRIGHT__
  CHECK(before == 101 && loads == 1 && swaps == 2);
#endif
  CHECK(count == before + 1 && (count = 5) == 5 && (count *= 3) == 15);
  _Atomic(float) real = 1.5f;
  CHECK((real = real + 1) == 2.5f && real == 2.5f);
  i32 plain = 6, expected = 0;
  CHECK(__atomic_fetch_or(&plain, 1, __ATOMIC_SEQ_CST) == 6 && __sync_sub_and_fetch(&plain, 2) == 5);
  CHECK(!__atomic_compare_exchange_n(&plain, &expected, 9, 0, 5, 5) && expected == 5);
  CHECK(__sync_bool_compare_and_swap(&plain, 5, 9) && __atomic_exchange_n(&plain, 1, 5) == 9);
  struct { unsigned low : 3; u64 wide : 40; } fields = {5, 7};
  _Atomic i32 share = -100;
  CHECK((share /= fields.low) == -20 && (share %= fields.wide) == 3);
  return 0;
}
