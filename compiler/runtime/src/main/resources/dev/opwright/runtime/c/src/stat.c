/* A file's mode and size, from the host's statx. */
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <sys/stat.h>

enum { WORKING_FOLDER = -100, EMPTY_PATH = 0x1000, TYPE_MODE_AND_SIZE = 0x203 };

/* Linux's record, which is the same on every processor. */
struct record {
  uint32_t known, before_mode[6];
  uint16_t mode, before_size[5];
  uint64_t size, rest[26];
};

int statx(int file, const char *path, int flags, unsigned wanted, struct record *);

static int ask(int file, const char *path, int flags, struct stat *facts) {
  struct record all;
  if (statx(file, path, flags, TYPE_MODE_AND_SIZE, &all) < 0) {
    return -1;
  }
  if (all.size > LONG_MAX) {
    errno = EOVERFLOW;
    return -1;
  }
  *facts = (struct stat){all.mode, (off_t)all.size};
  return 0;
}

int fstat(int file, struct stat *facts) {
  if (file < 0) {
    errno = EBADF;
    return -1;
  }
  return ask(file, "", EMPTY_PATH, facts);
}

int stat(const char *restrict path, struct stat *restrict facts) {
  return ask(WORKING_FOLDER, path, 0, facts);
}
