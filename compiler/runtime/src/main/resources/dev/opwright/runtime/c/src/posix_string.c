/* The string functions of POSIX and BSD. A program may use their names for other things, so no
   standard function calls them. */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t strnlen(const char *text, size_t most) {
  const char *end = memchr(text, 0, most);
  return end ? (size_t)(end - text) : most;
}

static char *duplicate(const char *text, size_t length) {
  char *copy = malloc(length + 1);
  if (copy) {
    memcpy(copy, text, length);
    copy[length] = 0;
  }
  return copy;
}

char *strdup(const char *text) { return duplicate(text, strlen(text)); }

char *strndup(const char *text, size_t most) { return duplicate(text, strnlen(text, most)); }

char *stpcpy(char *restrict to, const char *restrict from) {
  while ((*to = *from++)) {
    to++;
  }
  return to;
}

char *stpncpy(char *restrict to, const char *restrict from, size_t size) {
  return strncpy(to, from, size) + strnlen(from, size);
}

void *mempcpy(void *restrict to, const void *restrict from, size_t size) {
  return (char *)memcpy(to, from, size) + size;
}

void *memrchr(const void *memory, int wanted, size_t size) {
  const unsigned char *bytes = memory;
  while (size--) {
    if (bytes[size] == (unsigned char)wanted) {
      return (void *)(bytes + size);
    }
  }
  return NULL;
}

void *memmem(const void *memory, size_t size, const void *wanted, size_t length) {
  for (const char *at = memory; size >= length; at++, size--) {
    if (!memcmp(at, wanted, length)) {
      return (void *)at;
    }
  }
  return NULL;
}

char *strchrnul(const char *text, int wanted) {
  while (*text && *text != (char)wanted) {
    text++;
  }
  return (char *)text;
}

void *memccpy(void *restrict to, const void *restrict from, int last, size_t size) {
  unsigned char *at = to;
  for (const unsigned char *source = from; size; size--) {
    if ((*at++ = *source++) == (unsigned char)last) {
      return at;
    }
  }
  return NULL;
}

char *strsep(char **restrict rest, const char *restrict separators) {
  char *text = *rest;
  if (text && (*rest = strpbrk(text, separators))) {
    *(*rest)++ = 0;
  }
  return text;
}

size_t strlcpy(char *restrict to, const char *restrict from, size_t size) {
  if (size) {
    *to = 0;
    strncat(to, from, size - 1);
  }
  return strlen(from);
}

size_t strlcat(char *restrict to, const char *restrict from, size_t size) {
  size_t length = strnlen(to, size);
  return length + strlcpy(to + length, from, size - length);
}

int strncasecmp(const char *a, const char *b, size_t most) {
  for (; most; most--, a++, b++) {
    int difference = tolower((unsigned char)*a) - tolower((unsigned char)*b);
    if (difference || !*a) {
      return difference;
    }
  }
  return 0;
}

int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, SIZE_MAX); }

char *strcasestr(const char *text, const char *wanted) {
  size_t length = strlen(wanted);
  do {
    if (!strncasecmp(text, wanted, length)) {
      return (char *)text;
    }
  } while (*text++);
  return NULL;
}

int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }

void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }

void bzero(void *memory, size_t size) { memset(memory, 0, size); }

int ffs(int value) { return __builtin_ffs(value); }

int ffsl(long value) { return __builtin_ffsl(value); }

int ffsll(long long value) { return __builtin_ffsll(value); }
