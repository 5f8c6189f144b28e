// Every call of the linux host, with each of its flags. The output must be qemu-user's.
typedef unsigned long word;

static long call(long n, long a, long b, long c, long d, long e, long f) {
  register long a0 asm("a0") = a, a1 asm("a1") = b, a2 asm("a2") = c, a3 asm("a3") = d;
  register long a4 asm("a4") = e, a5 asm("a5") = f, a7 asm("a7") = n;
  asm volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7) : "memory");
  return a0;
}
#define CAST(n, a, b, c, d, e, f, ...) call(n, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define SYS(...) CAST(__VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define COUNT(list) (sizeof list / sizeof *list)

enum { IOCTL = 29, MKDIR = 34, UNLINK = 35, OPEN = 56, CLOSE, SEEK = 62, READ, WRITE, READV, WRITEV, FSTAT = 80,
       EXIT = 93, BRK = 214, MUNMAP, MMAP = 222, RENAME = 276, CLOCK = __riscv_xlen == 32 ? 403 : 113, CWD = -100 };
enum { CREAT = 0100, EXCL = 0200, TRUNC = 01000, APPEND = 02000, DIRECTORY = 0200000, NOFOLLOW = 0400000 };

static char line[200], buffer[128] __attribute__((aligned(8))), long_name[300];
static int length;
static __thread int local = 5;

static void text(const char *s) { while (*s) line[length++] = *s++; line[length++] = ' '; }
static void number(long v) {
  if (v < 0) line[length++] = '-', v = -v;
  if (v >= 10) number(v / 10), length--;
  line[length++] = '0' + v % 10;
  line[length++] = ' ';
}
static void show(const char *what, long v) {
  text(what); number(v); line[length - 1] = '\n';
  SYS(WRITE, 2, line, length);
  length = 0;
}
#define SHOW(e) show(#e, (long)(e))

static long open(const char *name, long flags) { return SYS(OPEN, CWD, name, flags, 0640); }
static long seek(long file, long offset, long whence) {
  long long at;
  if (__riscv_xlen == 64) return SYS(SEEK, file, offset, whence);
  long error = SYS(SEEK, file, offset < 0 ? -1 : 0, offset, &at, whence);
  return error ? error : (long)at;
}
static void make(const char *name, const char *content) {
  long file = open(name, CREAT | TRUNC | 1);
  SYS(WRITE, file, content, 3);
  SYS(CLOSE, file);
}
static long first_byte(const char *name) {
  long file = open(name, 0), got = file < 0 ? file : SYS(READ, file, buffer, 1);
  SYS(CLOSE, file);
  return got == 1 ? buffer[0] : got;
}
static void clear(const char *name) { SYS(UNLINK, CWD, name, 0); SYS(UNLINK, CWD, name, 0x200); }
static void restore(void) {
  static const char *all[] = {"a/x", "b/x", "new/x", "empty/x", "full/x/x", "full/x", "a", "b", "new", "empty", "full", "gone"};
  for (word i = 0; i < COUNT(all); i++) clear(all[i]);
  make("a", "aaa"); make("b", "bbb");
  SYS(MKDIR, CWD, "empty", 0750); SYS(MKDIR, CWD, "full", 0750); make("full/x", "xxx");
}

// The test makes the links, so those names come last and are not renamed or removed.
static const char *names[] = {"a", "b", "new", "empty", "full", "full/x", "a/", "new/", "empty/", "a/x", "gone/x", "",
                              ".", "empty/.", "full/../a", "to_a", "to_full", "to_full/", "to_full/x", "to_gone", "loop"};
enum { PLAIN = 15 };

static void paths(void) {
  static const long flags[] = {0, 1, 2, CREAT, CREAT | 2, CREAT | EXCL | 1, EXCL, TRUNC, TRUNC | 1, APPEND | 2, DIRECTORY,
                               DIRECTORY | 1, NOFOLLOW, NOFOLLOW | DIRECTORY, NOFOLLOW | CREAT | 1, 06114401};
  for (word i = 0; i < COUNT(names); i++) {
    for (word j = 0; j < COUNT(flags); j++) {
      restore();
      long file = open(names[i], flags[j]);
      text(names[i]); number(flags[j]); number(file);
      number(SYS(READ, file, buffer, 2)); number(SYS(WRITE, file, "w", 1));
      if (SYS(FSTAT, file, buffer) == 0) number(*(int *)(buffer + 16)), number(buffer[16 + 1] & 0x80 ? buffer[48] : 0);
      show("open", SYS(CLOSE, file));
    }
    restore(); text(names[i]); show("mkdir", SYS(MKDIR, CWD, names[i], 0700));
  }
  for (word i = 0; i < PLAIN; i++) {
    for (long flag = 0; flag <= 0x400; flag += 0x200) {
      restore(); text(names[i]); number(flag); show("unlink", SYS(UNLINK, CWD, names[i], flag));
    }
    for (word j = 0; j < 4 * PLAIN; j++) {
      restore(); text(names[i]); text(names[j / 4]); number(j % 4);
      number(SYS(RENAME, CWD, names[i], CWD, names[j / 4], j % 4));
      number(first_byte(names[i])); show("rename", first_byte(names[j / 4]));
    }
  }
  restore();
  for (word i = 0; i < sizeof long_name - 1; i++) long_name[i] = 'n';
  SHOW(open(long_name, 0));
  SHOW(open(0, 0));
  long folder = open("full", DIRECTORY), file = SYS(OPEN, folder, "x", 0);
  SHOW(file); SHOW(SYS(OPEN, file, "x", 0)); SHOW(SYS(OPEN, 99, "x", 0)); SHOW(SYS(UNLINK, folder, "x", 0));
}

static void transfers(void) {
  long file = open("new", CREAT | 2);
  word parts[] = {(word)"he", 2, (word)"llo", 3}, halves[] = {(word)buffer, 1, (word)buffer + 9, 9};
  SHOW(SYS(WRITEV, file, parts, 2)); SHOW(SYS(WRITEV, file, parts, -1)); SHOW(SYS(WRITEV, file, 0, 1));
  SHOW(seek(file, -2, 2)); SHOW(seek(file, -1, 1)); SHOW(seek(file, -9, 0)); SHOW(seek(file, 0, 7)); SHOW(seek(99, 0, 0));
  SHOW(SYS(READV, file, halves, 2)); SHOW(buffer[10]); SHOW(seek(file, 9, 0)); SHOW(SYS(READ, file, buffer, 1));
  SHOW(SYS(WRITE, file, 0, 1)); SHOW(SYS(READ, file, "constant", 1)); SHOW(SYS(CLOSE, 99)); SHOW(SYS(-1, 0));
  SHOW(SYS(IOCTL, file, 0x5401, buffer)); SHOW(SYS(IOCTL, file, 0x5413, buffer)); SHOW(SYS(IOCTL, 99, 0x5401, buffer));
  SHOW(SYS(CLOSE, 0)); SHOW(SYS(READ, 0, buffer, 1)); SHOW(open("a", 0));
  SHOW(SYS(CLOSE, 1)); SHOW(open("b", TRUNC | 1)); SHOW(SYS(WRITE, 1, "!", 1)); SHOW(first_byte("b"));
}

static void memory(void) {
  long end = SYS(BRK, 0);
  SHOW(SYS(BRK, end + 5000) - end); SHOW(SYS(BRK, 1) - end);
  char *m = (char *)SYS(MMAP, 0, 8192, 3, 0x22, -1, 0);
  SHOW((word)m & 4095); SHOW(SYS(MMAP, 0, 0, 3, 0x22, -1, 0)); SHOW(SYS(MMAP, 0, 1, 3, 0x20, -1, 0));
  m[0] = m[4096] = 7;
  SHOW(SYS(MMAP, m, 4096, 1, 0x32, -1, 0) == (long)m); SHOW(m[0]); SHOW(m[4096]); SHOW(SYS(CLOCK, 0, m));
  SHOW(SYS(MUNMAP, m + 1, 4096)); SHOW(SYS(MUNMAP, m, 0)); SHOW(SYS(MUNMAP, m, 8192)); SHOW(SYS(WRITE, 2, m, 1));
  SHOW(SYS(WRITE, 2, SYS(MMAP, 0, 1, 0, 0x4022, -1, 0), 1));
}

void run(word *stack) {
  word *entry = stack + stack[0] + 2, value[32];
  while (*entry++) {}
  for (; *entry; entry += 2) if (*entry < 32) value[*entry] = entry[1];
  SHOW((word)stack & 15); SHOW(value[3]); SHOW(value[4]); SHOW(value[5]); SHOW(value[6]); SHOW(value[9]);
  SHOW(value[25] > (word)stack);
  for (word i = 0; i < value[5]; i++) {
    word *header = (word *)(value[3] + i * value[4]);
    if (*(int *)header == 7) asm volatile("mv tp, %0" : : "r"(header[2]) : "memory");
  }
  SHOW(local++);
  for (long clock = 0; clock < 8; clock++) {
    long long time[2];
    number(SYS(CLOCK, clock, time)); number(time[0] > 1000000000); show("clock", clock);
  }
  SHOW(SYS(CLOCK, 9999, buffer));
  memory(); paths(); transfers();
  SYS(EXIT, 0x107);
}
asm(".globl _start\n_start: mv a0, sp\n call run");
