#ifndef _STDIO_H
#define _STDIO_H

#include <bits/types.h>

typedef struct __file FILE;
typedef struct {
  long __offset;
} fpos_t;

#define EOF (-1)
#define BUFSIZ (__SIZEOF_POINTER__ > 2 ? 4096 : 256)
#define FOPEN_MAX 16
#define FILENAME_MAX (__SIZEOF_POINTER__ > 2 ? 4096 : 64)
#define L_tmpnam 16
#define TMP_MAX 10000

#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int remove(const char *);
int rename(const char *, const char *);
FILE *tmpfile(void);
char *tmpnam(char *);

FILE *fopen(const char *__restrict, const char *__restrict);
FILE *freopen(const char *__restrict, const char *__restrict, FILE *__restrict);
int fclose(FILE *);
int fflush(FILE *);
void setbuf(FILE *__restrict, char *__restrict);
int setvbuf(FILE *__restrict, char *__restrict, int, size_t);

int printf(const char *__restrict, ...) __PRINTS(1, 2);
int fprintf(FILE *__restrict, const char *__restrict, ...) __PRINTS(2, 3);
int sprintf(char *__restrict, const char *__restrict, ...) __PRINTS(2, 3);
int snprintf(char *__restrict, size_t, const char *__restrict, ...) __PRINTS(3, 4);
int vprintf(const char *__restrict, __builtin_va_list) __PRINTS(1, 0);
int vfprintf(FILE *__restrict, const char *__restrict, __builtin_va_list) __PRINTS(2, 0);
int vsprintf(char *__restrict, const char *__restrict, __builtin_va_list) __PRINTS(2, 0);
int vsnprintf(char *__restrict, size_t, const char *__restrict, __builtin_va_list) __PRINTS(3, 0);

int scanf(const char *__restrict, ...) __SCANS(1, 2);
int fscanf(FILE *__restrict, const char *__restrict, ...) __SCANS(2, 3);
int sscanf(const char *__restrict, const char *__restrict, ...) __SCANS(2, 3);
int vscanf(const char *__restrict, __builtin_va_list) __SCANS(1, 0);
int vfscanf(FILE *__restrict, const char *__restrict, __builtin_va_list) __SCANS(2, 0);
int vsscanf(const char *__restrict, const char *__restrict, __builtin_va_list) __SCANS(2, 0);

int fgetc(FILE *);
int getc(FILE *);
int getchar(void);
int ungetc(int, FILE *);
char *fgets(char *__restrict, int, FILE *__restrict);
size_t fread(void *__restrict, size_t, size_t, FILE *__restrict);

int fputc(int, FILE *);
int putc(int, FILE *);
int putchar(int);
int fputs(const char *__restrict, FILE *__restrict);
int puts(const char *);
size_t fwrite(const void *__restrict, size_t, size_t, FILE *__restrict);

int fgetpos(FILE *__restrict, fpos_t *__restrict);
int fsetpos(FILE *, const fpos_t *);
int fseek(FILE *, long, int);
long ftell(FILE *);
void rewind(FILE *);

void clearerr(FILE *);
int feof(FILE *);
int ferror(FILE *);
void perror(const char *);

#if __STDC_VERSION__ < 201112L
char *gets(char *);
#endif

#include <bits/posix.h>
#if __POSIX_NAMES
typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t;

FILE *fdopen(int, const char *);
int fileno(FILE *);
int fseeko(FILE *, off_t, int);
off_t ftello(FILE *);
ssize_t getline(char **__restrict, size_t *__restrict, FILE *__restrict);
ssize_t getdelim(char **__restrict, size_t *__restrict, int, FILE *__restrict);
int asprintf(char **__restrict, const char *__restrict, ...) __PRINTS(2, 3);
int vasprintf(char **__restrict, const char *__restrict, __builtin_va_list) __PRINTS(2, 0);
#endif

#endif
