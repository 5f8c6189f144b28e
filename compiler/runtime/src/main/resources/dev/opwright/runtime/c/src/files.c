/* Opening, closing and positioning. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "stream.h"

extern FILE *__open_streams;

static void list(FILE *file) {
  if (!(file->flags & LISTED)) {
    file->flags |= LISTED;
    file->link = __open_streams;
    __open_streams = file;
  }
}

static void drop_buffer(FILE *file) {
  if (file->flags & OWNS_BUFFER) {
    free(file->buffer);
  }
  file->flags &= ~(OWNS_BUFFER | LINE_BUFFERED);
  file->buffer = NULL;
  file->size = file->next = file->end = 0;
}

int setvbuf(FILE *restrict file, char *restrict buffer, int mode, size_t size) {
  if (mode < _IOFBF || mode > _IONBF || __drain_stream(file) || __drop_input(file)) {
    return EOF;
  }
  drop_buffer(file);
  if (mode == _IONBF) {
    return 0;
  }
  if (!buffer || !size) {
    size = size ? size : BUFSIZ;
    if (!(buffer = malloc(size))) {
      return EOF;
    }
    file->flags |= OWNS_BUFFER;
  }
  file->buffer = (unsigned char *)buffer;
  file->size = size;
  file->flags |= mode == _IOLBF ? LINE_BUFFERED : 0;
  list(file);
  return 0;
}

void setbuf(FILE *restrict file, char *restrict buffer) {
  setvbuf(file, buffer, buffer ? _IOFBF : _IONBF, BUFSIZ);
}

/* The flags of `open` for a mode of `fopen`, or -1. */
static int flags_for(const char *mode) {
  if (*mode != 'r' && *mode != 'w' && *mode != 'a') {
    errno = EINVAL;
    return -1;
  }
  return (strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY) |
         (*mode == 'w' ? O_CREAT | O_TRUNC : *mode == 'a' ? O_CREAT | O_APPEND : 0) |
         (*mode != 'r' && strchr(mode, 'x') ? O_EXCL : 0);
}

/* A stream that gets no memory for a buffer works without one. */
static FILE *attach(FILE *file, int number, int flags) {
  int access = flags & O_ACCMODE, kept = errno;
  file->number = number;
  file->flags = (file->flags & (ALLOCATED | LISTED)) | (access != O_WRONLY ? READABLE : 0) |
                (access != O_RDONLY ? WRITABLE : 0) | (flags & O_APPEND ? APPENDING : 0);
  if (flags & O_APPEND && access == O_WRONLY) {
    lseek(number, 0, SEEK_END);
  }
  if (file != stderr) {
    setvbuf(file, NULL, _IOFBF, BUFSIZ);
  }
  errno = kept;
  return file;
}

static FILE *stream_for(int number, int flags) {
  FILE *file = malloc(sizeof *file);
  if (!file) {
    return NULL;
  }
  *file = (FILE){.flags = ALLOCATED};
  return attach(file, number, flags);
}

static FILE *own_stream_for(int number, int flags) {
  FILE *file = number < 0 ? NULL : stream_for(number, flags);
  if (!file && number >= 0) {
    close(number);
  }
  return file;
}

FILE *fdopen(int number, const char *mode) {
  int flags = flags_for(mode);
  return flags < 0 ? NULL : stream_for(number, flags);
}

FILE *fopen(const char *restrict path, const char *restrict mode) {
  int flags = flags_for(mode);
  return flags < 0 ? NULL : own_stream_for(open(path, flags, 0666), flags);
}

static int detach(FILE *file) {
  int status = fflush(file);
  drop_buffer(file);
  file->pushed_count = 0;
  file->flags &= ALLOCATED | LISTED;
  status |= close(file->number);
  file->number = -1;
  return status;
}

static void discard(FILE *file) {
  for (FILE **link = &__open_streams; *link; link = &(*link)->link) {
    if (*link == file) {
      *link = file->link;
      break;
    }
  }
  file->flags &= ~LISTED;
  if (file->flags & ALLOCATED) {
    free(file);
  }
}

int fclose(FILE *file) {
  int status = detach(file);
  discard(file);
  return status;
}

/* With no path, only a mode that asks for nothing new is allowed, such as the same with `b`. */
FILE *freopen(const char *restrict path, const char *restrict mode, FILE *restrict file) {
  int flags = flags_for(mode);
  if (!path && flags >= 0 && (*mode == 'r' ? file->flags & READABLE : file->flags & WRITABLE) &&
      (!strchr(mode, '+') || !(~file->flags & (READABLE | WRITABLE)))) {
    fflush(file);
    file->flags &= ~(AT_END | FAILED | USED | WIDE_ORIENTED);
    return file;
  }
  detach(file);
  if (!path) {
    errno = EBADF;
  }
  int number = path && flags >= 0 ? open(path, flags, 0666) : -1;
  if (number < 0) {
    discard(file);
    return NULL;
  }
  return attach(file, number, flags);
}

int fseek(FILE *file, long offset, int origin) {
  if (__drain_stream(file)) {
    return -1;
  }
  if (origin == SEEK_CUR) {
    offset -= (long)(file->end - file->next + file->pushed_count);
  }
  if (lseek(file->number, offset, origin) == -1) {
    return -1;
  }
  file->next = file->end = file->pushed_count = 0;
  file->flags &= ~AT_END;
  return 0;
}

long ftell(FILE *file) {
  int appends = file->flags & APPENDING && file->flags & WRITING;
  long position = lseek(file->number, 0, appends ? SEEK_END : SEEK_CUR);
  return position == -1 ? -1 : position + (long)file->next - (long)file->end - file->pushed_count;
}

int fseeko(FILE *file, off_t offset, int origin) { return fseek(file, offset, origin); }

off_t ftello(FILE *file) { return ftell(file); }

void rewind(FILE *file) {
  fseek(file, 0, SEEK_SET);
  clearerr(file);
}

int fgetpos(FILE *restrict file, fpos_t *restrict position) {
  return (position->__offset = ftell(file)) == -1 ? -1 : 0;
}

int fsetpos(FILE *file, const fpos_t *position) { return fseek(file, position->__offset, SEEK_SET); }

int remove(const char *path) { return unlink(path); }

int creat(const char *path, mode_t rights) { return open(path, O_WRONLY | O_CREAT | O_TRUNC, rights); }

#define TEMPORARY "tmp.XXXXXX"
#define PLACES 6

/* Fills the end of a name with digits that this program has not used. */
static void number_name(char *name) {
  static unsigned long serial;
  char *at = name + strlen(name);
  for (unsigned long rest = serial++, places = PLACES; places; places--, rest /= 10) {
    *--at = '0' + rest % 10;
  }
}

static int create_temporary(char *name) {
  int number;
  do {
    number_name(name);
    number = open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
  } while (number < 0 && errno == EEXIST);
  return number;
}

int mkstemp(char *name) {
  size_t length = strlen(name);
  if (length < PLACES || strspn(name + length - PLACES, "X") != PLACES) {
    errno = EINVAL;
    return -1;
  }
  return create_temporary(name);
}

/* Temporary files lie in the working folder, which may be all that the host grants. */
FILE *tmpfile(void) {
  char name[] = TEMPORARY;
  int number = create_temporary(name);
  if (number >= 0) {
    unlink(name);
  }
  return own_stream_for(number, O_RDWR);
}

char *tmpnam(char *result) {
  static char own[L_tmpnam];
  char *name = strcpy(result ? result : own, TEMPORARY);
  int number = create_temporary(name);
  if (number < 0) {
    return NULL;
  }
  close(number);
  unlink(name);
  return name;
}
