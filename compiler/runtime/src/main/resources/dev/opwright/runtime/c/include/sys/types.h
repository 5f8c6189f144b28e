#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H

#include <bits/types.h>

typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t;
typedef unsigned mode_t;
typedef int pid_t;
typedef __INT64_TYPE__ time_t;
typedef long clock_t;
typedef int clockid_t;
typedef long suseconds_t;

#endif
