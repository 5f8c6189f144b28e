/* A static Linux program with its own start-up code: sorting, hashing, a list, matrices and text.
   Its argument is the number of rounds, and its exit status is part of its checksum. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long call(long number, long first, long second, long third) {
  register long a0 asm("a0") = first, a1 asm("a1") = second, a2 asm("a2") = third;
  register long a7 asm("a7") = number;
  asm volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}

static int put(char c, FILE *file) {
  call(64, 1, (long)&c, 1);
  return c;
}

static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console;

void *sbrk(long more) {
  long end = call(214, 0, 0, 0);
  return call(214, end + more, 0, 0) == end + more ? (void *)end : (void *)-1;
}

static uint32_t seed = 1;

static uint32_t next(void) { return seed = seed * 1664525 + 1013904223; }

static int compare(const void *a, const void *b) {
  return (*(uint32_t *)a > *(uint32_t *)b) - (*(uint32_t *)a < *(uint32_t *)b);
}

static uint32_t sort(void) {
  static uint32_t numbers[2000];
  for (int i = 0; i < 2000; i++) numbers[i] = next();
  qsort(numbers, 2000, sizeof *numbers, compare);
  return numbers[1000];
}

static uint32_t list(void) {
  struct node { struct node *next; int16_t value; } *head = NULL;
  uint32_t sum = 0;
  for (int i = 0; i < 400; i++) {
    struct node *fresh = malloc(sizeof *fresh), **at = &head;
    fresh->value = next() >> 16;
    while (*at && (*at)->value < fresh->value) at = &(*at)->next;
    fresh->next = *at;
    *at = fresh;
  }
  while (head) {
    struct node *rest = head->next;
    sum = sum * 31 + head->value / 7;
    free(head);
    head = rest;
  }
  return sum;
}

static uint32_t matrices(void) {
  static int16_t a[40][40], b[40][40];
  uint64_t sum = 0;
  for (int i = 0; i < 40; i++)
    for (int j = 0; j < 40; j++) a[i][j] = next() >> 20, b[i][j] = next() >> 20;
  for (int i = 0; i < 40; i++)
    for (int j = 0; j < 40; j++) {
      int32_t cell = 0;
      for (int k = 0; k < 40; k++) cell += a[i][k] * b[k][j];
      sum = sum * 0x100000001B3 + cell;
    }
  return sum % 1000000007;
}

static uint32_t text(void) {
  uint32_t crc = -1;
  for (int i = 0; i < 40; i++) {
    char line[64];
    snprintf(line, sizeof line, "%lx %.4f", (unsigned long)next(), i / 7.0);
    for (char *at = line; *at; at++) {
      crc ^= (unsigned char)*at;
      for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
  }
  return crc;
}

void start(long *stack) {
  static long thread_locals[32];
  asm volatile("mv tp, %0" : : "r"(thread_locals));
  char *rounds = (char *)stack[2];
  /* More than the emulator's first heap, so that its window has to grow. */
  char *large = sbrk(20 << 20);
  uint32_t sum = large[(20 << 20) - 1]++;
  for (int left = atoi(rounds); left > 0; left--) sum = sum * 33 + sort() + list() + matrices() + text();
  printf("%s rounds: %08lx\n", rounds, (unsigned long)sum);
  call(93, sum & 63, 0, 0);
}

asm(".globl _start\n"
    "_start: .option push\n .option norelax\n lla gp, __global_pointer$\n .option pop\n"
    "mv a0, sp\n call start");
