#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "stream.h"

#if __SIZEOF_POINTER__ > 2
static unsigned char input_buffer[256];
static FILE input = {.flags = READABLE, .buffer = input_buffer, .size = sizeof input_buffer};
#else
static FILE input = {.flags = READABLE};
#endif
FILE *stdin = &input;

/* Gives 0 at the end and after an error. */
static size_t read_some(FILE *file, void *bytes, size_t size) {
  file->flags |= USED;
#ifdef NEEDS_FILES
  if (!(file->flags & READABLE)) {
    file->flags |= FAILED;
    errno = EBADF;
    return 0;
  }
  if (__drain_stream(file)) {
    return 0;
  }
  if (file == stdin && stdout->flags & LINE_BUFFERED) {
    __drain_stream(stdout);
  }
#endif
  ssize_t count = file->flags & AT_END ? 0 : read(file->number, bytes, size);
  if (!count || count == -1) {
    file->flags |= count ? FAILED : AT_END;
    return 0;
  }
  return count;
}

int fgetc(FILE *file) {
  if (file->pushed_count) {
    return file->pushed[--file->pushed_count];
  }
  if (file->next >= file->end) {
    unsigned char byte;
    if (!file->buffer) {
      return read_some(file, &byte, 1) ? byte : EOF;
    }
    size_t count = read_some(file, file->buffer, file->size);
    if (!count) {
      return EOF;
    }
    file->next = 0;
    file->end = count;
  }
  return file->buffer[file->next++];
}

int getc(FILE *file) { return fgetc(file); }

int getchar(void) { return fgetc(stdin); }

int ungetc(int c, FILE *file) {
  if (c == EOF || file->pushed_count == sizeof file->pushed) {
    return EOF;
  }
  file->flags &= ~AT_END;
  return file->pushed[file->pushed_count++] = c;
}

size_t fread(void *restrict items, size_t size, size_t count, FILE *restrict file) {
  unsigned char *at = items;
  size_t total = size * count, left = total;
  while (left) {
    size_t part = 1;
    if (!file->pushed_count && file->next < file->end) {
      part = file->end - file->next < left ? file->end - file->next : left;
      memcpy(at, file->buffer + file->next, part);
      file->next += part;
    } else if (!file->pushed_count && left >= file->size) {
      part = read_some(file, at, left);
    } else {
      int c = fgetc(file);
      if (c == EOF) {
        part = 0;
      } else {
        *at = c;
      }
    }
    if (!part) {
      return (total - left) / size;
    }
    at += part;
    left -= part;
  }
  return total ? count : 0;
}

char *fgets(char *restrict line, int size, FILE *restrict file) {
  char *at = line;
  for (int c = 0; size > 1 && c != '\n'; size--) {
    if ((c = fgetc(file)) == EOF) {
      if (at == line || !(file->flags & AT_END)) {
        return NULL;
      }
      break;
    }
    *at++ = c;
  }
  if (size < 1) {
    return NULL;
  }
  *at = 0;
  return line;
}

/* For programs of the standards before C11. */
char *gets(char *line) {
  char *at = line;
  int c;
  while ((c = fgetc(stdin)) != EOF && c != '\n') {
    *at++ = c;
  }
  if (c == EOF && at == line) {
    return NULL;
  }
  *at = 0;
  return line;
}

ssize_t getdelim(char **restrict line, size_t *restrict room, int last, FILE *restrict file) {
  size_t length = 0;
  for (int c; (c = fgetc(file)) != EOF;) {
    if (!*line || length + 2 > *room) {
      size_t larger = 2 * length + 32;
      char *moved = realloc(*line, larger);
      if (!moved) {
        file->flags |= FAILED;
        return -1;
      }
      *line = moved;
      *room = larger;
    }
    (*line)[length++] = c;
    (*line)[length] = 0;
    if (c == (unsigned char)last) {
      break;
    }
  }
  return length ? (ssize_t)length : -1;
}

ssize_t getline(char **restrict line, size_t *restrict room, FILE *restrict file) {
  return getdelim(line, room, '\n', file);
}
