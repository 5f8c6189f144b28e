#include <stdint.h>
#include <string.h>

/* On a small machine, the code for whole words would cost more than it saves. */
#define BY_WORDS (sizeof(size_t) > 2)
#define ALIGNED(address) ((address) % sizeof(size_t) == 0)

static void copy_upwards(unsigned char *to, const unsigned char *from, size_t size) {
  const unsigned char *end = from + size;
  if (BY_WORDS && ALIGNED((uintptr_t)to | (uintptr_t)from)) {
    for (const unsigned char *last = end - size % sizeof(size_t); from != last;) {
      *(size_t *)to = *(const size_t *)from;
      to += sizeof(size_t);
      from += sizeof(size_t);
    }
  }
  while (from != end) {
    *to++ = *from++;
  }
}

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
  copy_upwards(to, from, size);
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  if ((uintptr_t)to - (uintptr_t)from >= size) {
    copy_upwards(to, from, size);
    return to;
  }
  unsigned char *target = (unsigned char *)to + size;
  const unsigned char *source = (const unsigned char *)from + size;
  if (BY_WORDS && ALIGNED((uintptr_t)to | (uintptr_t)from | size)) {
    while (source != from) {
      target -= sizeof(size_t);
      source -= sizeof(size_t);
      *(size_t *)target = *(const size_t *)source;
    }
  }
  while (source != from) {
    *--target = *--source;
  }
  return to;
}

void *memset(void *memory, int value, size_t size) {
  unsigned char *at = memory, *end = at + size;
  if (BY_WORDS && ALIGNED((uintptr_t)at)) {
    size_t word = (unsigned char)value;
    for (unsigned bits = 8; bits < 8 * sizeof word; bits *= 2) {
      word |= word << bits;
    }
    for (unsigned char *last = end - size % sizeof word; at != last; at += sizeof word) {
      *(size_t *)at = word;
    }
  }
  while (at != end) {
    *at++ = value;
  }
  return memory;
}

int memcmp(const void *a, const void *b, size_t size) {
  const unsigned char *left = a, *right = b;
  for (const unsigned char *end = left + size; left != end; left++, right++) {
    if (*left != *right) {
      return *left - *right;
    }
  }
  return 0;
}

void *memchr(const void *memory, int value, size_t size) {
  for (const unsigned char *at = memory; size; size--, at++) {
    if (*at == (unsigned char)value) {
      return (void *)at;
    }
  }
  return NULL;
}
