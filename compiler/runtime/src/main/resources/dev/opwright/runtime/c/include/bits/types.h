#ifndef _BITS_TYPES_H
#define _BITS_TYPES_H

/* What several standard headers declare. */
typedef __SIZE_TYPE__ size_t;

#ifndef NULL
#define NULL ((void *)0)
#endif

#define __NORETURN __attribute__((__noreturn__))
#define __PRINTS(format, first) __attribute__((__format__(__printf__, format, first)))
#define __SCANS(format, first) __attribute__((__format__(__scanf__, format, first)))

#endif
