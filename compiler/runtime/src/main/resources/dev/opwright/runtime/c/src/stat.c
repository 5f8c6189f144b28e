/* A file's kind and size, from how it answers to seeking and reading. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

int fstat(int file, struct stat *facts) {
  int before = errno;
  char none;
  facts->st_size = 0;
  int readable = read(file, &none, 0) == 0;
  if (!readable && errno == EISDIR) {
    facts->st_mode = S_IFDIR;
  } else if (!readable && write(file, "", 0) < 0) {
    return -1;
  } else {
    off_t position = lseek(file, 0, SEEK_CUR);
    if (position >= 0) {
      facts->st_mode = S_IFREG;
      facts->st_size = lseek(file, 0, SEEK_END);
      if (lseek(file, position, SEEK_SET) < 0 || facts->st_size < 0) {
        return -1;
      }
    } else {
      facts->st_mode = isatty(file) ? S_IFCHR : S_IFIFO;
    }
  }
  errno = before;
  return 0;
}

int stat(const char *restrict path, struct stat *restrict facts) {
  int file = open(path, O_RDONLY);
  if (file < 0) {
    *facts = (struct stat){.st_mode = S_IFDIR};
    return errno == EISDIR ? 0 : -1;
  }
  int result = fstat(file, facts);
  close(file);
  return result;
}
