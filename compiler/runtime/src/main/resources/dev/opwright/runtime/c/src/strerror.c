#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Each text follows its number, in octal, and an empty one ends the list. */
static const char texts[] =
    "\000Success\0"
    "\001Operation not permitted\0"
    "\002No such file or directory\0"
    "\003No such process\0"
    "\004Interrupted system call\0"
    "\005Input/output error\0"
    "\006No such device or address\0"
    "\007Argument list too long\0"
    "\010Exec format error\0"
    "\011Bad file descriptor\0"
    "\012No child processes\0"
    "\013Resource temporarily unavailable\0"
    "\014Cannot allocate memory\0"
    "\015Permission denied\0"
    "\016Bad address\0"
    "\020Device or resource busy\0"
    "\021File exists\0"
    "\022Invalid cross-device link\0"
    "\023No such device\0"
    "\024Not a directory\0"
    "\025Is a directory\0"
    "\026Invalid argument\0"
    "\027Too many open files in system\0"
    "\030Too many open files\0"
    "\031Inappropriate ioctl for device\0"
    "\032Text file busy\0"
    "\033File too large\0"
    "\034No space left on device\0"
    "\035Illegal seek\0"
    "\036Read-only file system\0"
    "\037Too many links\0"
    "\040Broken pipe\0"
    "\041Numerical argument out of domain\0"
    "\042Numerical result out of range\0"
    "\043Resource deadlock avoided\0"
    "\044File name too long\0"
    "\046Function not implemented\0"
    "\047Directory not empty\0"
    "\050Too many levels of symbolic links\0"
    "\113Value too large for defined data type\0"
    "\124Invalid or incomplete multibyte or wide character\0"
    "\137Operation not supported\0"
    "\156Connection timed out\0"
    "\0";

char *strerror(int number) {
  for (const char *entry = texts; entry[1]; entry += strlen(entry + 1) + 2) {
    if (*entry == number) {
      return (char *)entry + 1;
    }
  }
  return "Unknown error";
}

void perror(const char *subject) {
  const char *text = strerror(errno);
  if (subject && *subject) {
    fputs(subject, stderr);
    fputs(": ", stderr);
  }
  fputs(text, stderr);
  fputc('\n', stderr);
}
