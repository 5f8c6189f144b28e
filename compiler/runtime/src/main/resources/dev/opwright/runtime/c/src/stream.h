#pragma once
#include <stdio.h>

enum {
  READABLE = 1,
  WRITABLE = 2,
  AT_END = 4,
  FAILED = 8,
  USED = 16,
  WIDE_ORIENTED = 32,
  LINE_BUFFERED = 64,
  /* The buffer holds output. */
  WRITING = 128,
  APPENDING = 256,
  OWNS_BUFFER = 512,
  ALLOCATED = 1024,
  LISTED = 2048
};

struct __file {
  int number;
  unsigned flags;
  /* Null if the stream is unbuffered. Input lies from `next` to `end`, and output before `next`. */
  unsigned char *buffer;
  size_t size, next, end;
  /* The next of the streams that may have output to flush. */
  FILE *link;
  /* Room for a wide character, and for the byte that scanf has looked at. */
  unsigned char pushed[5], pushed_count;
};

/* Gives the number of bytes that were taken. */
size_t __write_stream(FILE *, const void *, size_t);

/* Writes out buffered output. Gives 0 or EOF. */
int __drain_stream(FILE *);

/* Forgets buffered input, and moves the file back to the first byte that has not been used. */
int __drop_input(FILE *);
