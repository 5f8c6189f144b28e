/* Gives the number of the first line that does not hold. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define HOLDS(condition) if (!(condition)) return __LINE__
#define FAILS(call, cause) HOLDS((long)(call) == -1 && errno == cause)

int main(void) {
  int file = open("/absolute", O_RDONLY), root = open("/", O_RDONLY);
  HOLDS(file >= 0 && root >= 0 && access("/../../inside", R_OK) == 0);
  FAILS(open("/../outside", O_RDONLY), ENOENT);
  FAILS(open("/leaves", O_RDONLY), ENOENT);
  FAILS(openat(root, "../outside", O_RDONLY), ENOENT);
  FAILS(open("/inside", O_WRONLY), EROFS);
  FAILS(open("/inside", O_RDONLY | O_TRUNC), EROFS);
  FAILS(openat(root, "new", O_RDONLY | O_CREAT, 0666), EROFS);
  FAILS(unlink("/inside"), EROFS);
  FAILS(mkdir("/new", 0777), EROFS);
  FAILS(rename("/inside", "own"), EROFS);
  FAILS(link("/inside", "own"), EROFS);
  FAILS(fchmod(file, 0777), EROFS);
  FAILS(futimens(file, NULL), EROFS);
  FAILS(mmap(NULL, 1, PROT_WRITE, MAP_SHARED, file, 0), EACCES);
  HOLDS(symlink("../outside", "link") == 0);
  FAILS(open("link", O_WRONLY), EACCES);
  FAILS(chmod("link", 0777), EACCES);
  HOLDS(chdir("/") == 0);
  FAILS(creat("new", 0666), EROFS);
  return 0;
}
