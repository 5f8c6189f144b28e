/* Uses what a single-threaded program may ask of glibc, and prints only what is the same each time. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <pwd.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#define SHOW(call) (errno = 0, show(#call, (long)(call)))
#define PAGE 4096

static void show(const char *call, long result) { printf("%s = %ld, errno %d\n", call, result, result < 0 ? errno : 0); }

static void numbers(void) {
  volatile double one = 1, three = 3, zero = 0;
  int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  for (int i = 3; i >= 0; i--) {
    fesetround(modes[i]);
    feclearexcept(FE_ALL_EXCEPT);
    printf("%a %a %ld %x\n", one / three, (float)(-one / three), lrint(one * 2.5), fetestexcept(FE_ALL_EXCEPT));
  }
  printf("%a %a %a %a %La %f\n", sin(one), exp(three), pow(three, 0.3), log(zero), sqrtl(three), zero / zero);
  static _Atomic long counter;
  static __thread int own = 5;
  long expected = 3;
  atomic_fetch_add(&counter, 3);
  SHOW(atomic_compare_exchange_strong(&counter, &expected, own));
  SHOW(atomic_exchange(&counter, 0));
}

static void files(void) {
  struct stat status;
  char text[PAGE] = "";
  FILE *file = fopen("a.txt", "w+");
  fputs("one\ntwo\n", file);
  rewind(file);
  printf("%s", fgets(text, sizeof text, file));
  SHOW(pwrite(fileno(file), "TWO", 3, 4));
  SHOW(pread(fileno(file), text, 100, 2));
  SHOW(ftruncate(fileno(file), 20));
  SHOW(fsync(fileno(file)));
  SHOW(rename("a.txt", "b.txt"));
  SHOW(fchmod(fileno(file), 0640));
  SHOW(fcntl(fileno(file), F_GETFL) & O_ACCMODE);
  SHOW(mkdir("sub", 0755));
  SHOW(symlink("../b.txt", "sub/link"));
  SHOW(link("b.txt", "sub/hard"));
  SHOW(utimensat(AT_FDCWD, "b.txt", (struct timespec[]){{1, 0}, {1000000, 5000}}, 0));
  SHOW(stat("sub/link", &status));
  printf("%o %ld %d %ld\n", status.st_mode, status.st_size, (int)status.st_nlink, status.st_mtime);
  struct statx more;
  SHOW(statx(AT_FDCWD, "sub/link", AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, &more));
  printf("%o %d\n", more.stx_mode, (int)more.stx_size);
  SHOW(readlink("sub/link", text, sizeof text));
  SHOW(readlink("b.txt", text, sizeof text));
  SHOW(access("b.txt", R_OK | W_OK));
  SHOW(access("none", F_OK));
  SHOW(stat("b.txt/", &status));
  struct dirent **names;
  for (int i = 0, n = scandir("sub", &names, NULL, alphasort); i < n; i++) printf("%s %d\n", names[i]->d_name, names[i]->d_type);
  SHOW(chdir("sub"));
  printf("%s\n", strrchr(getcwd(text, sizeof text), '/'));
  printf("%s\n", strrchr(realpath("link", NULL), '/'));
  SHOW(unlink("hard"));
  SHOW(chdir(".."));
  SHOW(rmdir("sub"));
  SHOW(unlink("b.txt"));
  SHOW(fstat(fileno(file), &status));
  printf("%ld %d\n", status.st_size, (int)status.st_nlink);
  fclose(file);
  SHOW(fputs("kept", file = tmpfile()) < 0 || fseek(file, 1, SEEK_SET) ? -1 : fgetc(file));
  umask(0);
  SHOW(fstat(open("c", O_CREAT | O_WRONLY, 0666), &status) | status.st_mode);
  int ends[2];
  SHOW(pipe(ends));
  SHOW(dup2(ends[1], 20));
  SHOW(write(20, "abc", 3));
  SHOW(close(20) | close(ends[1]));
  SHOW(read(ends[0], text, 10));
  SHOW(read(ends[0], text, 10));
  SHOW(write(open("/dev/null", O_WRONLY), "x", 1));
  SHOW(read(open("/dev/urandom", O_RDONLY), text, 8));
}

static sigjmp_buf escape;
static char *volatile pages;

static void on_fault(int signal, siginfo_t *info, void *context) {
  (void)context;
  printf("signal %d at %ld\n", signal, (char *)info->si_addr - pages);
  if (info->si_addr == pages + PAGE) siglongjmp(escape, 1);
  mprotect(pages, PAGE, PROT_READ | PROT_WRITE);
}

static void memory(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
  pages = mmap(NULL, 3 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < 200000; i++) {
    if (i == 150000) SHOW(mprotect(pages, PAGE, PROT_READ));
    ((volatile char *)pages)[i % 100]++;
  }
  SHOW(munmap(pages + PAGE, PAGE));
  if (!sigsetjmp(escape, 1)) printf("%d\n", ((volatile char *)pages)[PAGE]);
  SHOW(mprotect(pages, 3 * PAGE, PROT_READ));
  char *grown = mremap(pages, PAGE, 300 * PAGE, MREMAP_MAYMOVE);
  printf("%d %d\n", grown[7], grown[299 * PAGE]);
  int file = open("mapped", O_CREAT | O_RDWR, 0600);
  SHOW(ftruncate(file, PAGE + 10));
  char *shared = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), text[8] = "";
  strcpy(shared + PAGE, "shared");
  SHOW(pread(file, text, 6, PAGE));
  SHOW(pwrite(file, shared + PAGE, 3, 0));
  char *copy = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, PAGE);
  close(file);
  copy[0] = 'S';
  printf("%s %s %s %s\n", text, shared, shared + PAGE, copy);
  SHOW(msync(shared, PAGE, MS_SYNC));
  char *block = NULL;
  for (long size = 1 << 16; size < 1 << 24; size *= 3) (block = realloc(block, size))[size - 1] = 1;
  SHOW(block[(1 << 16) - 1]);
}

static void on_signal(int signal) { printf("handled %d %g\n", signal, sqrt(signal)); }
static void once(void) { puts("once"); }

static void process(void) {
  struct utsname names;
  struct rlimit limit;
  struct rusage usage;
  struct timeval now;
  struct tms used;
  char bytes[40];
  SHOW(uname(&names));
  printf("%s %s\n", names.sysname, names.machine);
  SHOW(getauxval(AT_PAGESZ));
  SHOW(getauxval(AT_HWCAP) & 0x112D);
  SHOW(getrandom(bytes, sizeof bytes, 0));
  SHOW(getrlimit(RLIMIT_STACK, &limit) | getrusage(RUSAGE_SELF, &usage) | gettimeofday(&now, NULL));
  SHOW(labs(time(NULL) - now.tv_sec) < 5 && clock() >= 0 && times(&used) != -1);
  SHOW(usleep(1000));
  SHOW(isatty(0) || getuid() != geteuid() || sysconf(_SC_NPROCESSORS_ONLN) < 1);
  SHOW(setlocale(LC_ALL, "C") != NULL);
  strftime(bytes, sizeof bytes, "%F", gmtime(&(time_t){1000000000}));
  puts(bytes);
  static pthread_once_t control = PTHREAD_ONCE_INIT;
  pthread_once(&control, once);
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  signal(SIGUSR1, on_signal);
  SHOW(raise(SIGUSR1));
  sigprocmask(SIG_BLOCK, &set, NULL);
  SHOW(kill(getpid(), SIGUSR1));
  SHOW(sigprocmask(SIG_UNBLOCK, &set, NULL));
}

static void waiting(void) {
  int ends[2];
  SHOW(pipe(ends));
  struct pollfd list[] = {{ends[0], POLLIN, 0}, {ends[1], POLLOUT, 0}, {99, POLLIN, 0}, {-1, POLLIN, 0}};
  SHOW(poll(list, 1, 2));
  SHOW(poll(list, 4, -1));
  printf("%d %d %d %d\n", list[0].revents, list[1].revents, list[2].revents, list[3].revents);
  fd_set set;
  FD_ZERO(&set);
  FD_SET(ends[0], &set);
  SHOW(select(ends[0] + 1, &set, NULL, NULL, &(struct timeval){0, 1000}));
  SHOW(FD_ISSET(ends[0], &set));
  SHOW(write(ends[1], "x", 1) + close(ends[1]));
  FD_SET(ends[0], &set);
  SHOW(select(ends[0] + 1, &set, NULL, NULL, NULL));
  SHOW(FD_ISSET(ends[0], &set));
  SHOW(poll(list, 1, -1) + list[0].revents);
  SHOW(poll(NULL, 0, 1));
  SHOW(getpwnam("no such user") != NULL);
}

int main(int count, char **words) {
  if (count > 1 && strcmp(words[1], "abort") == 0) abort();
  static jmp_buf back;
  if (!setjmp(back)) longjmp(back, 1);
  numbers();
  files();
  memory();
  process();
  waiting();
  return 7;
}
