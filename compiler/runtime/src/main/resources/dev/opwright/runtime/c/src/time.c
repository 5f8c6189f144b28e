/* Clocks and the calendar. Local time is UTC. */
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <sys/time.h>
#include <time.h>

int timespec_get(struct timespec *now, int base) {
  return base == TIME_UTC && !clock_gettime(CLOCK_REALTIME, now) ? base : 0;
}

time_t time(time_t *result) {
  struct timespec now;
  time_t seconds = clock_gettime(CLOCK_REALTIME, &now) ? -1 : now.tv_sec;
  if (result) {
    *result = seconds;
  }
  return seconds;
}

clock_t clock(void) {
  struct timespec used;
  return clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) || used.tv_sec >= LONG_MAX / CLOCKS_PER_SEC
             ? -1
             : (clock_t)used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / 1000;
}

int gettimeofday(struct timeval *restrict result, void *restrict zone) {
  (void)zone;
  struct timespec now;
  if (clock_gettime(CLOCK_REALTIME, &now)) {
    return -1;
  }
  *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
  return 0;
}

double difftime(time_t end, time_t start) {
  return end >= start ? (double)((uint64_t)end - start) : -(double)((uint64_t)start - end);
}

#define SECONDS_PER_DAY 86400L
#define DAYS_PER_400_YEARS 146097L

static int64_t floor_divide(int64_t a, long b) { return a / b - (a % b < 0); }

/* The days from 1970 to the start of a month, which may lie outside 0 to 11. */
static int64_t days_before(int64_t year, long month) {
  /* Years that begin in March have their leap day at the end. */
  int64_t years = floor_divide((int64_t)month - 2, 12);
  int from_march = (int64_t)month - 2 - years * 12;
  year += years;
  return year * 365 + floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400) +
         (153 * from_march + 2) / 5 - 719468L;
}

static struct tm *split(time_t time, struct tm *date) {
  int64_t days = floor_divide(time, SECONDS_PER_DAY);
  long seconds = (uint64_t)time - (uint64_t)days * SECONDS_PER_DAY;
  int64_t year = 1971 + floor_divide(days * 400, DAYS_PER_400_YEARS);
  while (days_before(year, 0) > days) {
    year--;
  }
  if (year - 1900 > INT_MAX || year - 1900 < INT_MIN) {
    errno = EOVERFLOW;
    return NULL;
  }
  date->tm_year = year - 1900;
  date->tm_yday = days - days_before(year, 0);
  date->tm_mon = date->tm_yday / 31;
  date->tm_mon += days_before(year, date->tm_mon + 1) <= days;
  date->tm_mday = days - days_before(year, date->tm_mon) + 1;
  date->tm_wday = days + 4 - floor_divide(days + 4, 7) * 7;
  date->tm_hour = seconds / 3600;
  date->tm_min = seconds / 60 % 60;
  date->tm_sec = seconds % 60;
  date->tm_isdst = 0;
  return date;
}

time_t mktime(struct tm *date) {
  int64_t days = days_before((int64_t)date->tm_year + 1900, date->tm_mon) + date->tm_mday - 1;
  time_t time = ((days * 24 + date->tm_hour) * 60 + date->tm_min) * 60 + date->tm_sec;
  return split(time, date) ? time : -1;
}

time_t timegm(struct tm *date) { return mktime(date); }

struct tm *gmtime_r(const time_t *restrict time, struct tm *restrict date) { return split(*time, date); }

struct tm *localtime_r(const time_t *restrict time, struct tm *restrict date) {
  return split(*time, date);
}

struct tm *gmtime(const time_t *time) {
  static struct tm date;
  return split(*time, &date);
}

struct tm *localtime(const time_t *time) { return gmtime(time); }

char *asctime(const struct tm *date) {
  static char text[26];
  return strftime(text, sizeof text, "%c\n", date) ? text : NULL;
}

char *ctime(const time_t *time) {
  struct tm *date = localtime(time);
  return date ? asctime(date) : NULL;
}
