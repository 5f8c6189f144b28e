#include <stdint.h>
#include <stdlib.h>

typedef int comparison(const void *, const void *);

void *bsearch(const void *key, const void *base, size_t count, size_t size, comparison *compare) {
  while (count) {
    const char *middle = (const char *)base + count / 2 * size;
    int order = compare(key, middle);
    if (!order) {
      return (void *)middle;
    }
    if (order > 0) {
      base = middle + size;
      count--;
    }
    count /= 2;
  }
  return NULL;
}

static void swap(char *a, char *b, size_t size) {
  char *end = a + size;
  if (sizeof(size_t) > 2 && ((uintptr_t)a | (uintptr_t)b | size) % sizeof(int) == 0) {
    for (; a != end; a += sizeof(int), b += sizeof(int)) {
      int kept = *(int *)a;
      *(int *)a = *(int *)b;
      *(int *)b = kept;
    }
  }
  while (a != end) {
    char kept = *a;
    *a++ = *b;
    *b++ = kept;
  }
}

/* Lets an element sink into the heap that ends before `end`. Both are offsets in bytes. */
static void sift(char *base, size_t at, size_t end, size_t size, comparison *compare) {
  while (end - at - size > at) {
    size_t child = 2 * at + size;
    if (child + size < end && compare(base + child, base + child + size) < 0) {
      child += size;
    }
    if (compare(base + at, base + child) >= 0) {
      return;
    }
    swap(base + at, base + child, size);
    at = child;
  }
}

/* Heapsort needs no memory and has no slow case. Insertion is faster for a few elements. */
void qsort(void *elements, size_t count, size_t size, comparison *compare) {
  char *base = elements;
  size_t end = count * size;
  if (count <= 16) {
    for (size_t next = size; next < end; next += size) {
      for (char *at = base + next; at != base && compare(at - size, at) > 0; at -= size) {
        swap(at - size, at, size);
      }
    }
    return;
  }
  for (size_t at = count / 2 * size; at;) {
    at -= size;
    sift(base, at, end, size, compare);
  }
  while (end -= size) {
    swap(base, base + end, size);
    sift(base, 0, end, size, compare);
  }
}
