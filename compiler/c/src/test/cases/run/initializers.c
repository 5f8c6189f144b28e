#include "check.h"

struct point { int x, y; };
struct shape { char name[4]; struct point corners[2]; union { int id; char tag; }; };
static int numbers[] = {1, [4] = 5, 6, [1] = 2};
static int grid[2][3] = {1, 2, 3, 4};
static struct { int count; short items[]; } flexible = {2, {8, 9}};
static int *inside = &grid[1][1] - 1, **indirect = &inside;
static const char *tail = "hello" + 2;
static struct point *literal = &(struct point){.y = 4}, copied = (struct point){1, 2};
static const int base = 3;
static int derived = base * 2 + "ab"[1], distance = &numbers[4] - numbers;
static __CHAR16_TYPE__ utf16[] = u"é" "😀";
static __CHAR32_TYPE__ utf32[] = U"\U0001F600";
static char sparse[20000] = {[19999] = 1};

#define CASES(storage) \
  do { \
    storage struct shape a = {"abcd", 1, 2, {3}, 7}; \
    CHECK(a.name[3] == 'd' && a.corners[1].x == 3 && a.corners[1].y == 0 && a.id == 7); \
    storage struct shape b = {.corners[0].y = 1, 2, .tag = 'z', .name = "ab", .name[1] = 'x'}; \
    CHECK(b.corners[1].x == 2 && b.tag == 'z' && SAME_TEXT(b.name, "ax")); \
    storage struct shape c = {.corners = {{1, 2}, {3, 4}}, .corners[0] = {.y = 9}, .id = -1, .tag = 0}; \
    CHECK(c.corners[0].x == 0 && c.corners[0].y == 9 && c.corners[1].y == 4 && c.id == 0); \
    storage struct point d[] = {[1] = {5, 6}, [0 ... 3] = {.x = 1}, [2].y = 3, 4}; \
    CHECK(sizeof d == 4 * sizeof *d && d[1].x == 1 && d[1].y == 0 && d[2].y == 3 && d[3].x == 4); \
    storage short e[20] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 11}; \
    CHECK(e[8] == 9 && e[9] == 0 && e[10] == 11 && e[19] == 0); \
    storage char f[40] = {"é"}, g[] = "a\0b"; \
    CHECK(f[1] == (char)0xa9 && f[39] == 0 && sizeof g == 4); \
    storage int h = {3}, i[3] = {}; \
    CHECK(h == 3 && i[2] == 0); \
  } while (0)

static void soil(void) {
  volatile char junk[600];
  for (int i = 0; i < 600; i++) {
    junk[i] = -1;
  }
}

static void automatic(void) { CASES(auto); }

int main(void) {
  CASES(static);
  soil();
  automatic();
  CHECK(sizeof numbers == 6 * sizeof(int) && numbers[1] == 2 && numbers[5] == 6 && grid[1][1] == 0);
  CHECK(flexible.items[1] == 9 && **indirect == 4 && *tail == 'l' && literal->y == 4);
  CHECK(copied.y == 2 && derived == 104 && distance == 4 && sparse[19999] && !sparse[10000]);
  CHECK(sizeof utf16 == 8 && utf16[1] == 0xd83d && utf32[0] == 0x1f600);
  int calls = 0;
  int once[5] = {[1 ... 3] = ++calls};
  CHECK(calls == 1 && once[0] == 0 && once[1] == 1 && once[3] == 1);
  struct point p = {1, 2}, both[] = {p, 3, 4};
  p = (struct point){p.y, p.x};
  CHECK(p.x == 2 && p.y == 1 && both[0].y == 2 && both[1].x == 3 && *&(int){6} == 6);
  return 0;
}
