/* Standard output and error have no buffer unless the program sets one, so a crash loses nothing. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "stream.h"

static FILE output = {.number = STDOUT_FILENO, .flags = WRITABLE};
static FILE error = {.number = STDERR_FILENO, .flags = WRITABLE};
FILE *stdout = &output, *stderr = &error;

static size_t write_fully(FILE *file, const char *bytes, size_t size) {
  size_t done = 0;
  while (done < size) {
    ssize_t count = write(file->number, bytes + done, size - done);
    if (!count || count == -1) {
      file->flags |= FAILED;
      break;
    }
    done += count;
  }
  return done;
}

int __drain_stream(FILE *file) {
  if (!(file->flags & WRITING)) {
    return 0;
  }
  size_t size = file->next;
  file->flags &= ~WRITING;
  file->next = 0;
  return write_fully(file, (char *)file->buffer, size) == size ? 0 : EOF;
}

int __drop_input(FILE *file) {
  off_t unused = file->end - file->next + file->pushed_count;
  if (unused && lseek(file->number, -unused, SEEK_CUR) == -1) {
    return EOF;
  }
  file->next = file->end = file->pushed_count = 0;
  return 0;
}

size_t __write_stream(FILE *file, const void *bytes, size_t size) {
  file->flags |= USED;
#ifdef NEEDS_FILES
  if (!(file->flags & WRITABLE)) {
    file->flags |= FAILED;
    errno = EBADF;
    return 0;
  }
  if (!(file->flags & WRITING)) {
    __drop_input(file);
    file->next = file->end = file->pushed_count = 0;
  }
  if (size > file->size - file->next && __drain_stream(file)) {
    return 0;
  }
  if (size < file->size) {
    memcpy(file->buffer + file->next, bytes, size);
    file->next += size;
    file->flags |= WRITING;
    return file->flags & LINE_BUFFERED && memchr(bytes, '\n', size) && __drain_stream(file) ? 0 : size;
  }
#endif
  return write_fully(file, bytes, size);
}

FILE *__open_streams;

int fflush(FILE *file) {
  int status = 0;
#ifdef NEEDS_FILES
  if (!file) {
    for (file = __open_streams; file; file = file->link) {
      status |= __drain_stream(file);
    }
    return status;
  }
  status = __drain_stream(file);
  /* Input from a pipe cannot be given back, and stays. */
  int kept = errno;
  __drop_input(file);
  errno = kept;
#else
  (void)file;
#endif
  return status;
}

size_t fwrite(const void *restrict items, size_t size, size_t count, FILE *restrict file) {
  size_t total = size * count, done = __write_stream(file, items, total);
  return !total ? 0 : done == total ? count : done / size;
}

int fputc(int c, FILE *file) {
  unsigned char byte = c;
  return __write_stream(file, &byte, 1) ? byte : EOF;
}

int putc(int c, FILE *file) { return fputc(c, file); }

int putchar(int c) { return fputc(c, stdout); }

int fputs(const char *restrict text, FILE *restrict file) {
  size_t length = strlen(text);
  return __write_stream(file, text, length) == length ? 1 : EOF;
}

int puts(const char *text) { return fputs(text, stdout) < 0 ? EOF : fputc('\n', stdout); }

void clearerr(FILE *file) { file->flags &= ~(AT_END | FAILED); }

int feof(FILE *file) { return (file->flags & AT_END) != 0; }

int ferror(FILE *file) { return (file->flags & FAILED) != 0; }

int fileno(FILE *file) { return file->number; }
