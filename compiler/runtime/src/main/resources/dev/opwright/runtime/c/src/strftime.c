#include <time.h>

#include "letter.h"

struct text {
  letter *letters;
  size_t length, room;
};

static void put(struct text *out, letter c) {
  if (out->length < out->room) {
    out->letters[out->length++] = c;
  }
}

static void put_number(struct text *out, long number, int width, char padding) {
  char digits[3 * sizeof number];
  int count = 0;
  if (number < 0) {
    put(out, '-');
  }
  unsigned long rest = number < 0 ? -(unsigned long)number : (unsigned long)number;
  do {
    digits[count++] = '0' + rest % 10;
  } while (rest /= 10);
  for (; width > count; width--) {
    put(out, padding);
  }
  while (count) {
    put(out, digits[--count]);
  }
}

/* Writes the start of one of some words, each of which a space ends. */
static void put_word(struct text *out, const char *words, unsigned index, int most) {
  for (; index && *words; words++) {
    index -= *words == ' ';
  }
  for (; most && *words && *words != ' '; most--) {
    put(out, *words++);
  }
}

static int days_in(long year) { return 365 + (year % 4 == 0 && (year % 100 || year % 400 == 0)); }

/* An ISO week belongs to the year of its Thursday. */
static int iso_week(const struct tm *date, long *year) {
  int thursday = date->tm_yday - (date->tm_wday + 6) % 7 + 3;
  if (thursday < 0) {
    thursday += days_in(--*year);
  } else if (thursday >= days_in(*year)) {
    thursday -= days_in((*year)++);
  }
  return thursday / 7 + 1;
}

static void put_field(struct text *out, letter name, const struct tm *date) {
  static const char days[] = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday ";
  static const char months[] =
      "January February March April May June July August September October November December ";
  long year = date->tm_year + 1900L, week_year = year;
  int week = iso_week(date, &week_year), from_monday = (date->tm_wday + 6) % 7;
  switch (name) {
    case 'a': put_word(out, days, date->tm_wday, 3); break;
    case 'A': put_word(out, days, date->tm_wday, -1); break;
    case 'b':
    case 'h': put_word(out, months, date->tm_mon, 3); break;
    case 'B': put_word(out, months, date->tm_mon, -1); break;
    case 'C': put_number(out, year / 100 - (year % 100 < 0), 2, '0'); break;
    case 'd': put_number(out, date->tm_mday, 2, '0'); break;
    case 'e': put_number(out, date->tm_mday, 2, ' '); break;
    case 'g': put_number(out, (week_year % 100 + 100) % 100, 2, '0'); break;
    case 'G': put_number(out, week_year, 1, '0'); break;
    case 'H': put_number(out, date->tm_hour, 2, '0'); break;
    case 'I': put_number(out, (date->tm_hour + 11) % 12 + 1, 2, '0'); break;
    case 'j': put_number(out, date->tm_yday + 1, 3, '0'); break;
    case 'm': put_number(out, date->tm_mon + 1, 2, '0'); break;
    case 'M': put_number(out, date->tm_min, 2, '0'); break;
    case 'n': put(out, '\n'); break;
    case 'p': put_word(out, "AM PM ", date->tm_hour >= 12, -1); break;
    case 'S': put_number(out, date->tm_sec, 2, '0'); break;
    case 't': put(out, '\t'); break;
    case 'u': put_number(out, from_monday + 1, 1, '0'); break;
    case 'U': put_number(out, (date->tm_yday + 7 - date->tm_wday) / 7, 2, '0'); break;
    case 'V': put_number(out, week, 2, '0'); break;
    case 'w': put_number(out, date->tm_wday, 1, '0'); break;
    case 'W': put_number(out, (date->tm_yday + 7 - from_monday) / 7, 2, '0'); break;
    case 'y': put_number(out, (year % 100 + 100) % 100, 2, '0'); break;
    case 'Y': put_number(out, year, 1, '0'); break;
    case 'z': put_word(out, "+0000", 0, -1); break;
    case 'Z': put_word(out, "UTC", 0, -1); break;
    case '%': put(out, '%'); break;
    default: put(out, '%'); put(out, name);
  }
}

/* The fields that a conversion stands for, with what separates them; null for a single field. */
static const char *fields_of(letter name) {
  switch (name) {
    case 'c': return "a b e H:M:S Y";
    case 'D':
    case 'x': return "m/d/y";
    case 'F': return "Y-m-d";
    case 'r': return "I:M:S p";
    case 'R': return "H:M";
    case 'T':
    case 'X': return "H:M:S";
    default: return NULL;
  }
}

size_t PICK(strftime, wcsftime)(letter *restrict letters, size_t room, const letter *restrict format,
                                const struct tm *restrict date) {
  struct text out = {letters, 0, room};
  for (; *format; format++) {
    if (*format != '%' || !format[1]) {
      put(&out, *format);
      continue;
    }
    format += (format[1] == 'E' || format[1] == 'O') && format[2] ? 2 : 1;
    const char *fields = fields_of(*format);
    if (!fields) {
      put_field(&out, *format, date);
    }
    for (; fields && *fields; fields++) {
      if (*fields >= 'A') {
        put_field(&out, *fields, date);
      } else {
        put(&out, *fields);
      }
    }
  }
  if (out.length == room) {
    return 0;
  }
  letters[out.length] = 0;
  return out.length;
}
