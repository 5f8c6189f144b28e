#ifndef _FCNTL_H
#define _FCNTL_H

#include <bits/modes.h>
#include <sys/types.h>

#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_ACCMODE 3
#define O_CREAT 0100
#define O_EXCL 0200
#define O_NOCTTY 0400
#define O_TRUNC 01000
#define O_APPEND 02000
#define O_NONBLOCK 04000
#if __INT_MAX__ > 32767
#define O_NOFOLLOW 0400000
#define O_CLOEXEC 02000000
#define O_SYNC 04010000
#endif

int open(const char *, int, ...);
int creat(const char *, mode_t);

#endif
