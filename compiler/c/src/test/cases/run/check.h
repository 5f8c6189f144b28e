/* A program passes if main gives 0. These need no library, and hold on every data model. */
void _exit(int);
#define CHECK(condition) ((condition) ? (void)0 : _exit(__LINE__ % 255 + 1))
#define SAME_TYPE(value, type) _Static_assert(_Generic(value, type: 1, default: 0), #value)
#define IS_BIG (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

typedef __INT32_TYPE__ i32;
typedef __UINT32_TYPE__ u32;
typedef unsigned long long u64;

static inline int same_bytes(const void *a, const void *b, __SIZE_TYPE__ size) {
  const char *x = a, *y = b;
  while (size > 0 && *x++ == *y++) {
    size--;
  }
  return size == 0;
}

#define SAME_TEXT(a, b) same_bytes(a, b, sizeof(b))
