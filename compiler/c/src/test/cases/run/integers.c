#include "check.h"

SAME_TYPE((char)1 + (char)1, int);
SAME_TYPE(1u + 1, unsigned);
SAME_TYPE(1 << 1LL, int);
SAME_TYPE(1UL + 1LL < 0, int);
SAME_TYPE(0xffffffffffffffff, __UINT64_TYPE__);
SAME_TYPE(0xffffffff, u32);
SAME_TYPE(4294967295, __INT64_TYPE__);
SAME_TYPE('a', int);
SAME_TYPE(sizeof 1, __SIZE_TYPE__);
_Static_assert(0b101 == 5 && 017 == 15 && -7 / 2 == -3 && -7 % 2 == -1 && (-8 >> 1) == -4, "");
_Static_assert(!(-1 < 0u) && (unsigned char)-1 == 255 && (_Bool)256 && '\x41' == '\101', "");

/* Each operation is done at run time, and compared with the compiler's own result. */
#define BOTH(type, a, op, b) \
  do { \
    volatile type x = (type)(a), y = (type)(b); \
    type z = x; \
    CHECK((x op y) == ((type)(a)op(type)(b))); \
    CHECK((z = z op y) == (type)((type)(a)op(type)(b))); \
  } while (0)
#define ALL(type, a, b) \
  BOTH(type, a, +, b); BOTH(type, a, -, b); BOTH(type, a, *, b); BOTH(type, a, /, b); \
  BOTH(type, a, %, b); BOTH(type, a, ^, b); BOTH(type, a, <, b); BOTH(type, a, >=, b); \
  BOTH(type, a, >>, 3); BOTH(type, b, <<, 2)

enum small { LOW = -1, HIGH = 1 };
enum wide { HUGE = 0x100000000 };
enum __attribute__((packed)) tight { ONE = 1, MANY = 200 };

static signed char narrow(int value) { return value; }

int main(void) {
  ALL(signed char, -100, 7);
  ALL(unsigned char, 200, 100);
  ALL(short, -300, 70);
  ALL(unsigned short, 65000, 900);
  ALL(unsigned, -5, 40000);
  ALL(u32, 0xfedcba98, 0x12345);
  ALL(long long, -0x123456789ab, 0x54321);
  ALL(u64, -3, 0x123456789);
  unsigned char c = 255;
  CHECK(c++ == 255 && c == 0 && --c == 255 && (c += 2) == 1 && (c -= 3) == 254 && ~c == -255);
  signed char s = -128;
  CHECK((s /= -1) == -128 && (s >>= 1) == -64 && (u64)s == -64ULL && narrow(384) == -128);
  _Bool b = 0;
  CHECK(++b == 1 && ++b == 1 && --b == 0 && --b == 1 && (b += 255) == 1 && (b = 0.5) == 1);
  unsigned top = ~0u;
  b = 1;
  CHECK((b += top) == 0 && top + 1 == 0 && (long long)top > 0 && -top == 1);
  int i = 7;
  CHECK((i *= 1.5) == 10 && (i %= 4LL) == 2 && (i ?: 9) == 2 && (i - 2 ?: 9) == 9);
  CHECK(sizeof(enum wide) == 8 && sizeof(enum tight) == 1 && (enum small)LOW < 0);
  return 0;
}
