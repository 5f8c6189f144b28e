#ifndef _SETJMP_H
#define _SETJMP_H

typedef long jmp_buf[4];

__attribute__((__returns_twice__)) int setjmp(jmp_buf);
__attribute__((__noreturn__)) void longjmp(jmp_buf, int);

#define setjmp(buffer) setjmp(buffer)
#define _setjmp setjmp
#define _longjmp longjmp

#endif
