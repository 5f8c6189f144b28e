#ifndef _BITS_POSIX_H
#define _BITS_POSIX_H

/* Whether the standard headers also declare names that C leaves to programs. */
#if !defined __STRICT_ANSI__ || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE || \
    defined _GNU_SOURCE || defined _DEFAULT_SOURCE || defined _BSD_SOURCE
#define __POSIX_NAMES 1
#else
#define __POSIX_NAMES 0
#endif

#endif
