/* For an ATmega328P, or a Cortex-M0: sorting, a checksum, a sieve, matrices and text. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __AVR__
#include <avr/interrupt.h>
#include <avr/sleep.h>
static int put(char c, FILE *file) {
  (void)file;
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = c;
  return 0;
}
static FILE console = FDEV_SETUP_STREAM(put, NULL, _FDEV_SETUP_WRITE);
#else
/* qemu-user's ARM has no semihosting for this profile, so with -DLINUX it gets system calls. */
__attribute__((aligned(8), section(".data"))) char stack[16384];
static char heap[16384];
__asm__(".global __stack\n.set __stack, stack + 16384");

void *_sbrk(int more) {
  static char *end = heap;
  return (end += more) - more;
}

#ifdef LINUX
__attribute__((naked)) int _write(int file, char *text, int length) {
  __asm__("push {r7, lr}; mov r7, #4; svc #0; pop {r7, pc}");
}
__attribute__((naked)) void _exit(int status) { __asm__("mov r7, #1; svc #0"); }
#else
int _write(int file, char *text, int length) {
  (void)file;
  for (int i = 0; i < length; i++) *(volatile char *)0x40000000 = text[i];
  return length;
}
#endif
#endif

static uint32_t seed = 1;
static union {
  uint16_t numbers[200];
  uint8_t bytes[800];
  int16_t matrices[2][12][12];
} room;

static uint16_t next(void) { return (seed = seed * 1664525 + 1013904223) >> 16; }

static int compare(const void *a, const void *b) {
  uint16_t x = *(const uint16_t *)a, y = *(const uint16_t *)b;
  return (x > y) - (x < y);
}

static uint32_t sort(void) {
  for (int i = 0; i < 200; i++) room.numbers[i] = next();
  qsort(room.numbers, 200, sizeof room.numbers[0], compare);
  uint32_t crc = ~(uint32_t)0;
  for (int i = 0; i < 400; i++) {
    crc ^= room.bytes[i];
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
  }
  return crc;
}

static uint32_t sieve(void) {
  uint16_t primes = 0;
  memset(room.bytes, 0, sizeof room.bytes);
  for (unsigned n = 2; n < sizeof room.bytes; n++) {
    primes += !room.bytes[n];
    for (unsigned m = 2 * n; !room.bytes[n] && m < sizeof room.bytes; m += n) room.bytes[m] = 1;
  }
  return primes;
}

static uint32_t matrices(void) {
  uint32_t sum = 0;
  for (int i = 0; i < 2 * 144; i++) room.matrices[i / 144][i / 12 % 12][i % 12] = next() >> 4;
  for (int i = 0; i < 12; i++)
    for (int j = 0; j < 12; j++)
      for (int k = 0; k < 12; k++) sum += (int32_t)room.matrices[0][i][k] * room.matrices[1][k][j];
  return sum;
}

static uint32_t text(void) {
  uint32_t sum = 0;
  for (int i = 0; i < 10; i++) {
    char line[24];
    snprintf(line, sizeof line, "%u, %x", next(), i);
    sum += strtoul(line, NULL, 10) + strlen(line);
  }
  return sum;
}

int main(void) {
  uint32_t sum = 0;
#ifdef __AVR__
  UCSR0B = _BV(TXEN0);
  stdout = &console;
#endif
  for (long round = 0; round < ROUNDS; round++) {
    sum = sum * 31 + sort();
    sum += sieve();
    sum += matrices();
    sum += text();
  }
  printf("%08lx\n", (unsigned long)sum);
#ifdef __AVR__
  /* This is how simavr is told to stop. */
  cli();
  sleep_mode();
#endif
  return 0;
}
