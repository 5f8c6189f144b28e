/* A heap with boundary tags. Free neighbours merge at once, and free blocks are listed by size. */
#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A block in use has only its head. A free one also repeats its size in its last word. */
struct block {
  size_t head;
  struct block *next, **link;
};

enum { IN_USE = 1, FREE_BEFORE = 2, FLAGS = 3 };

#define HEAD sizeof(size_t)
#define GRAIN (_Alignof(max_align_t) > 2 * HEAD ? _Alignof(max_align_t) : 2 * HEAD)
#define ROUNDED(size) (((size) + GRAIN - 1) & ~(GRAIN - 1))
#define SMALLEST ROUNDED(sizeof(struct block) + HEAD)
#define LARGEST (SIZE_MAX / 2 - 4 * GRAIN)

/* A small machine has one list, and takes from the system only what it needs. */
#define LISTS (HEAD > 2 ? 32 : 1)
#define EXACT_LISTS 16
#define GROWTH (HEAD > 2 ? 4096 : 0)

static struct block *lists[LISTS];

/* A bit for each list that may hold a block. */
static size_t occupied;

/* The empty block that ends the memory that was last taken from the system. */
static struct block *fence;

static size_t size_of(const struct block *block) { return block->head & ~(size_t)FLAGS; }

static struct block *offset(struct block *block, ptrdiff_t bytes) {
  return (struct block *)((char *)block + bytes);
}

static struct block *block_of(void *memory) { return (struct block *)((char *)memory - HEAD); }

static unsigned list_for(size_t size) {
  if (LISTS == 1) {
    return 0;
  }
  size /= GRAIN;
  if (size < EXACT_LISTS) {
    return size;
  }
  unsigned list = EXACT_LISTS;
  for (; size >= 2 * EXACT_LISTS && list + 1 < LISTS; size /= 2) {
    list++;
  }
  return list;
}

static void unlist(struct block *block) {
  if ((*block->link = block->next)) {
    block->next->link = block->link;
  }
}

static void release(struct block *block) {
  size_t size = size_of(block);
  struct block *after = offset(block, size);
  if (!(after->head & IN_USE)) {
    unlist(after);
    size += size_of(after);
  }
  if (block->head & FREE_BEFORE) {
    size_t before = ((size_t *)block)[-1];
    block = offset(block, -before);
    unlist(block);
    size += before;
  }
  after = offset(block, size);
  block->head = ((size_t *)after)[-1] = size;
  after->head |= FREE_BEFORE;

  unsigned list = list_for(size);
  if ((block->next = lists[list])) {
    block->next->link = &block->next;
  }
  block->link = &lists[list];
  lists[list] = block;
  occupied |= (size_t)1 << list;
}

/* Marks a block as in use, and frees what it has beyond a size. */
static void *claim(struct block *block, size_t size) {
  size_t spare = size_of(block) - size;
  block->head |= IN_USE;
  offset(block, size + spare)->head &= ~(size_t)FREE_BEFORE;
  if (spare >= SMALLEST) {
    block->head -= spare;
    offset(block, size)->head = spare;
    release(offset(block, size));
  }
  return (char *)block + HEAD;
}

static struct block *find(size_t size) {
  unsigned list = list_for(size);
  for (size_t rest = occupied >> list; rest; rest >>= 1, list++) {
    if (rest & 1) {
      for (struct block *block = lists[list]; block; block = block->next) {
        if (size_of(block) >= size) {
          return block;
        }
      }
      if (!lists[list]) {
        occupied &= ~((size_t)1 << list);
      }
    }
  }
  return NULL;
}

/* Makes the last block a free one of at least this size. */
static int grow(size_t size) {
  char *start = sbrk(0);
  if (start == (char *)-1) {
    return 0;
  }
  int joins = fence && start == (char *)fence + HEAD;
  size_t gap = joins ? 0 : (-((uintptr_t)start + HEAD) & (GRAIN - 1)) + HEAD;
  if (joins && fence->head & FREE_BEFORE) {
    size -= ((size_t *)fence)[-1];
    size = size < SMALLEST ? SMALLEST : size;
  }
  if (GROWTH && size < LARGEST / 2 && sbrk(gap + size + GROWTH) != (void *)-1) {
    size += GROWTH;
  } else if (sbrk(gap + size) == (void *)-1) {
    return 0;
  }
  struct block *block = block_of(start + gap);
  block->head = size | (joins ? block->head & FREE_BEFORE : 0);
  fence = offset(block, size);
  fence->head = IN_USE;
  release(block);
  return 1;
}

static size_t block_size(size_t bytes) {
  return bytes + HEAD < SMALLEST ? SMALLEST : ROUNDED(bytes + HEAD);
}

static void *allocate(size_t bytes) {
  if (bytes <= LARGEST) {
    size_t size = block_size(bytes);
    do {
      struct block *block = find(size);
      if (block) {
        unlist(block);
        return claim(block, size);
      }
    } while (grow(size));
  }
  errno = ENOMEM;
  return NULL;
}

void *malloc(size_t bytes) { return allocate(bytes); }

void free(void *memory) {
  if (memory) {
    release(block_of(memory));
  }
}

void *calloc(size_t count, size_t size) {
  /* Two factors of half a word cannot overflow, which spares most calls the division. */
  if ((count | size) >> 4 * sizeof size && size && count > SIZE_MAX / size) {
    errno = ENOMEM;
    return NULL;
  }
  void *memory = malloc(count * size);
  return memory ? memset(memory, 0, count * size) : NULL;
}

void *realloc(void *memory, size_t bytes) {
  if (!memory) {
    return malloc(bytes);
  }
  struct block *block = block_of(memory);
  if (bytes <= LARGEST) {
    size_t size = block_size(bytes), has = size_of(block);
    struct block *after = offset(block, has);
    size_t free_after = after->head & IN_USE ? 0 : size_of(after);
    if (size > has + free_after && offset(after, free_after) == fence && grow(size - has + SMALLEST)) {
      free_after = after->head & IN_USE ? 0 : size_of(after);
    }
    if (size <= has + free_after) {
      if (free_after) {
        unlist(after);
        block->head += free_after;
      }
      return claim(block, size);
    }
  }
  void *moved = allocate(bytes);
  if (moved) {
    memcpy(moved, memory, size_of(block) - HEAD);
    release(block);
  }
  return moved;
}

void *aligned_alloc(size_t alignment, size_t bytes) {
  if (!alignment || alignment & (alignment - 1)) {
    errno = EINVAL;
    return NULL;
  }
  if (alignment <= GRAIN) {
    return malloc(bytes);
  }
  char *memory = allocate(
      bytes > LARGEST || alignment > LARGEST ? SIZE_MAX : bytes + alignment + 2 * SMALLEST);
  if (!memory) {
    return NULL;
  }
  size_t skipped = SMALLEST + (-((uintptr_t)memory + SMALLEST) & (alignment - 1));
  struct block *first = block_of(memory), *block = offset(first, skipped);
  block->head = (size_of(first) - skipped) | IN_USE;
  first->head -= size_of(block);
  release(first);
  return claim(block, block_size(bytes));
}

int posix_memalign(void **result, size_t alignment, size_t bytes) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1)) {
    return EINVAL;
  }
  void *memory = aligned_alloc(alignment, bytes);
  if (memory) {
    *result = memory;
  }
  return memory ? 0 : ENOMEM;
}
