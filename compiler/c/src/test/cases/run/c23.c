#include "check.h"

static const unsigned char embedded[] = {
#embed "check.h" limit(4) suffix(, 0)
};

enum level : unsigned char { QUIET, LOUD = 255 };
static_assert(sizeof(enum level) == 1 && alignof(char) == 1);
SAME_TYPE(true, bool);

[[nodiscard, gnu::noinline]] static bool is_null(const int *pointer, int) { return pointer == nullptr; }

int main(void) {
  typeof(1'000'000) million = 1'000'000;
  typeof_unqual(const int) changeable = 1;
  changeable++;
  CHECK(million == 1000000 && is_null(nullptr, 0) && SAME_TEXT(embedded, "/* A"));
  typedef enum { false, true } bool;
  bool own = true;
  switch (own) {
    case true:
      int declared = 1;
      [[fallthrough]];
    default:
  }
  return sizeof own != sizeof(int);
}
