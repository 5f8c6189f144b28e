/* Sorts words by how often they come up, with the heap, qsort and formatted output. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 200, DRAWS = 20000 };

struct entry {
  char word[12];
  unsigned count;
};

static int by_count(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : strcmp(a->word, b->word);
}

int main(void) {
  struct entry *table = calloc(WORDS, sizeof *table);
  unsigned long seed = 1;
  if (table == NULL) {
    return 1;
  }
  for (int draw = 0; draw < DRAWS; draw++) {
    seed = (seed * 1103515245 + 12345) & 0x7fffffff;
    struct entry *entry = &table[(seed >> 8) % WORDS];
    snprintf(entry->word, sizeof entry->word, "word%d", (int)(entry - table));
    entry->count++;
    if (draw % 1000 == 999) {
      struct entry *sorted = memcpy(malloc(WORDS * sizeof *table), table, WORDS * sizeof *table);
      qsort(sorted, WORDS, sizeof *sorted, by_count);
      printf("after %d draws: %s, %u times\n", draw + 1, sorted->word, sorted->count);
      free(sorted);
    }
  }
  free(table);
  return 0;
}
