#include <stdio.h>

// Lists `count` samples from `in`; each is a byte of length and then its bytes.
#define LIST(name, count)                                    \
  for (int sample = 0; sample < count; sample++) {           \
    uint8_t bytes[256];                                      \
    char text[2000];                                         \
    name##_instruction d;                                    \
    size_t size = fread(bytes, 1, (size_t) fgetc(in), in);   \
    name##_decode(&d, bytes, size, (uint64_t) -6);           \
    fwrite(text, 1, name##_print(&d, text, sizeof text), stdout); \
    printf(" /%d<end>\n", d.length);                         \
  }

