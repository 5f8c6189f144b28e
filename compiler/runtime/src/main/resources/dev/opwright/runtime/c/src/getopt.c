#include <stdio.h>
#include <string.h>
#include <unistd.h>

char *optarg;
int optind = 1, opterr = 1, optopt;

static int complain(const char *program, const char *options, const char *mistake) {
  if (opterr && *options != ':') {
    fprintf(stderr, "%s: %s -- '%c'\n", program, mistake, optopt);
  }
  return '?';
}

int getopt(int count, char *const arguments[], const char *options) {
  /* How far the current word has been read. */
  static size_t at;
  const char *word = optind < count ? arguments[optind] : NULL;
  if (!word || *word != '-' || !word[1]) {
    return -1;
  }
  if (!strcmp(word, "--")) {
    optind++;
    return -1;
  }
  optopt = (unsigned char)word[++at];
  const char *rest = word + at + 1, *known = optopt == ':' ? NULL : strchr(options, optopt);
  int takes_value = known && known[1] == ':';
  if (takes_value || !*rest) {
    optind++;
    at = 0;
  }
  if (!known) {
    return complain(*arguments, options, "invalid option");
  }
  if (takes_value) {
    optarg = *rest ? (char *)rest : known[2] == ':' || optind >= count ? NULL : arguments[optind++];
    if (!optarg && known[2] != ':') {
      complain(*arguments, options, "option requires an argument");
      return *options == ':' ? ':' : '?';
    }
  }
  return optopt;
}
