#include "check.h"

struct flags {
  unsigned a : 3;
  int b : 5;
  _Bool c : 1;
  unsigned : 0;
  long long d : 40;
  char after;
  u32 e : 17;
};
struct __attribute__((packed)) packed {
  char tag;
  u32 word;
  unsigned char low : 3;
  u64 wide : 63;
  double real;
  short list[3];
  struct { i32 x, y; } point;
};
#pragma pack(push, 2)
struct paired { char tag; i32 word; };
#pragma pack(pop)
union view { struct { unsigned char first : 3, second : 5; } bits; unsigned char byte; };

static struct flags fixed = {5, -3, 1, -0x1234567890LL / 2, 'x', 0x1abcd};
static struct packed tight = {1, 0x01020304, 5, 0x7edcba9876543210, 1.5, {1, -2, 3}, {7, -8}};
static struct flags built;
static volatile struct flags device;

int main(void) {
  built.after = 'x';
  built.a = 13;
  built.b = 29;
  built.c = 2;
  built.d = -0x1234567890LL / 2;
  built.e = 0x1abcd;
  CHECK(same_bytes(&built, &fixed, sizeof fixed));
  CHECK(fixed.a - 6 < 0 && (0, fixed.a) - 6 < 0 && (unsigned)fixed.a - 6 > 0);
  CHECK((built.a = 9) == 1 && built.a-- == 1 && --built.a == 7 && (built.b += 19) == -16);
  device = fixed;
  device.e += 1;
  CHECK(device.e == 0x1abce && device.after == 'x' && device.d == fixed.d && device.b == -3);

  struct packed copy = {.tag = 1, .low = 5, .point = tight.point};
  copy.word = tight.word;
  copy.wide = tight.wide;
  copy.real = tight.real;
  for (int i = 0; i < 3; i++) {
    copy.list[i] = tight.list[i];
  }
  CHECK(same_bytes(&copy, &tight, sizeof tight) && sizeof tight == 28 + sizeof(double));
  CHECK(((unsigned char *)&tight)[1] == (IS_BIG ? 1 : 4) && ++copy.word == 0x01020305);
  CHECK(copy.wide == 0x7edcba9876543210 && copy.list[1] == -2 && copy.point.y == -8);
  CHECK(sizeof(struct paired) == 4 + _Alignof(short) && __builtin_offsetof(struct packed, list[1]) == 16 + sizeof(double));
  struct {
    u64 wide : 40, wider : 50;
    long long sign : 40;
  } odd = {0xffffffffff, 1, -1};
  CHECK(odd.wide + 1 == 0 && odd.wide + 1ULL == 1ULL << 40 && (u64)odd.wide + 1 == 1ULL << 40);
  CHECK((odd.wide << 8) >> 8 == 0xffffffff && ~odd.wide == 0 && -odd.wide == 1 && odd.wide == -1);
  CHECK(odd.wide + odd.wider == 1ULL << 40 && odd.wide == odd.sign && odd.sign < odd.wide + 0LL);
  CHECK((odd.wider ? -1 : odd.wide) + 0ULL == 0xffffffffff && (odd.wide /= -1) == 1);
  odd.wide = 3;
  CHECK((odd.wide ?: 0) - 4 == 0xffffffffff);
#define AS_SPELLED_OUT(type, op, field) \
  ({ type x = -100; type y = -100; x op##= field; y = y op field; x == y; })
#define WITH_EACH(type, op) \
  (AS_SPELLED_OUT(type, op, fixed.a) && AS_SPELLED_OUT(type, op, fixed.e) && \
   AS_SPELLED_OUT(type, op, odd.wide) && AS_SPELLED_OUT(type, op, odd.sign))
  CHECK(WITH_EACH(int, /) && WITH_EACH(int, %) && WITH_EACH(signed char, /) && WITH_EACH(u64, /));
  i32 share = -100;
  odd.wide = 7;
  CHECK((share %= odd.wide) == 0 && (share = -100, share /= fixed.a) == -20);
  odd.wide = 0xffffffffff;
  _Bool carry = 1;
  CHECK((carry += odd.wide) == 0 && (share = -1, share /= odd.wide) == 1);
  union view view = {{1, 2}};
  CHECK(view.byte == (IS_BIG ? 0x22 : 0x11));
  return 0;
}
