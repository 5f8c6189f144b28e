#include "source.h"

int32_t peek(struct source *in) {
  if (in->taken == in->limit) {
    return EOF;
  }
  if (in->ahead == UNREAD) {
#ifdef NEEDS_SCANNED_STREAMS
    if (in->file) {
      return in->ahead = in->read(in->file);
    }
#endif
    ordered_letter c = in->text[in->taken];
    in->ahead = c ? (int32_t)c : EOF;
  }
  return in->ahead;
}

bool take_if(struct source *in, char wanted) {
  int32_t c = peek(in);
  bool found = c == wanted || (c >= 'A' && c <= 'Z' && (c | 0x20) == wanted);
  if (found) {
    take(in);
  }
  return found;
}

int take_digit(struct source *in, int base) {
  int32_t c = peek(in);
  int32_t value = c >= '0' && c <= '9' ? c - '0' : (c | 0x20) >= 'a' ? (c | 0x20) - 'a' + 10 : base;
  if (value >= base) {
    return -1;
  }
  take(in);
  return value;
}

bool take_sign(struct source *in) { return !take_if(in, '+') && take_if(in, '-'); }

void skip_space(struct source *in) {
  while (is_space(peek(in))) {
    take(in);
  }
}
