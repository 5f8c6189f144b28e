/* Runs every float instruction on operands from SEED, in every mode, and prints results and flags. */
typedef unsigned long long u64;
typedef union { u64 bits; double real; } Register;

static char out[1 << 16];
static unsigned long used;
static u64 state = SEED * 0x9E3779B97F4A7C15ull + 1;

static void call(long number, long a, long b, long c) {
  register long a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c, a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

static void flush(void) {
  call(64, 1, (long)out, used);
  used = 0;
}

static void text(const char *s) {
  while (*s) out[used++] = *s++;
}

static void hex(u64 value, int digits) {
  out[used++] = ' ';
  for (int at = digits; at-- > 0; value >>= 4) out[used + at] = "0123456789abcdef"[value & 15];
  used += digits;
}

static u64 next(void) {
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

/* Runs of ones and zeros make ties and carries likely. */
static u64 pattern(void) {
  u64 r = next(), ones = ~0ull >> (r >> 8 & 63) << (r >> 16 & 63);
  switch (r & 7) {
    case 0: return 0;
    case 1: return ones;
    case 2: return ~ones;
    case 3: return next() & ones;
    case 4: return 1ull << (r >> 8 & 63);
    default: return next();
  }
}

/* Exponents gather at both ends, around 1, and where integers end. */
static u64 number(int exponent_bits, int fraction_bits) {
  unsigned r = next(), top = (1 << exponent_bits) - 1, exponent;
  switch (r & 15) {
    case 0: exponent = 0; break;
    case 1: exponent = top - (r >> 8 & 3); break;
    case 2: exponent = r >> 8 & 3; break;
    case 3: exponent = r >> 8 & top; break;
    case 4: exponent = top / 2 + (r & 256 ? 30 : 62) + (r >> 9 & 3); break;
    case 5: exponent = top / 4 + (r & 256 ? top / 2 : 0) + (r >> 9 & 3) - 1; break;
    case 6: exponent = top / 2 + (r & 256 ? 126 : -127) + (r >> 9 & 1); break;
    default: exponent = top / 2 - 3 + (r >> 8 & (r & 128 ? 7 : 31));
  }
  u64 upper = (r >> 31) << exponent_bits | exponent;
  return upper << fraction_bits | (pattern() & ((1ull << fraction_bits) - 1));
}

static u64 operand(char kind) {
  if (kind == 'x') return pattern();
  if (kind == 'd' || next() % 64 == 0) return number(11, 52);
  return 0xFFFFFFFF00000000ull | number(8, 23);
}

#define DEFINE(name, kind, code)                                                                     \
  static void name(void) {                                                                           \
    for (unsigned round = 0; round < ROUNDS; round++) {                                              \
      Register a = {operand(kind)}, b = {operand(kind)}, c = {operand(kind)}, f = {0};               \
      unsigned long x = 0, fcsr = round % 5 << 5 | (round / 5 & 1);                                  \
      if (round % 7 == 0) b.bits = a.bits ^ (next() & (kind == 'd' ? 1ull << 63 | 1 : 0x80000001));  \
      __asm__ volatile("fscsr %2\n" code "\nfrcsr %2"                                                \
                       : "+&f"(f.real), "+&r"(x), "+&r"(fcsr)                                        \
                       : "f"(a.real), "f"(b.real), "f"(c.real), "r"((long)a.bits));                  \
      text(code);                                                                                    \
      hex(a.bits, 16), hex(b.bits, 16), hex(c.bits, 16), hex(f.bits | x, 16), hex(fcsr, 2);          \
      text("\n");                                                                                    \
      if (used > sizeof out - 256) flush();                                                          \
    }                                                                                                \
  }

#if __riscv_xlen == 64
#define WIDE(X, p, k, move)                                                                    \
  X(to_l##p, k, "fcvt.l." #p " %1, %3") X(to_lu##p, k, "fcvt.lu." #p " %1, %3")                \
  X(from_l##p, 'x', "fcvt." #p ".l %0, %6") X(from_lu##p, 'x', "fcvt." #p ".lu %0, %6")        \
  X(out##p, k, "fmv.x." move " %1, %3") X(in##p, 'x', "fmv." move ".x %0, %6")
#else
#define WIDE(X, p, k, move)
#endif
#define TWO(X, p, k, name) X(name##p, k, #name "." #p " %0, %3, %4")
#define THREE(X, p, k, name) X(name##p##_, k, #name "." #p " %0, %3, %4, %5")
#define TEST(X, p, k, name) X(name##p, k, #name "." #p " %1, %3, %4")
#define EACH(X, p, k, move)                                                                     \
  TWO(X, p, k, fadd) TWO(X, p, k, fsub) TWO(X, p, k, fmul) TWO(X, p, k, fdiv)                   \
  TWO(X, p, k, fmin) TWO(X, p, k, fmax) TWO(X, p, k, fsgnj) TWO(X, p, k, fsgnjn)                \
  TWO(X, p, k, fsgnjx) THREE(X, p, k, fmadd) THREE(X, p, k, fmsub) THREE(X, p, k, fnmadd)       \
  THREE(X, p, k, fnmsub) TEST(X, p, k, feq) TEST(X, p, k, flt) TEST(X, p, k, fle)               \
  X(root##p, k, "fsqrt." #p " %0, %3") X(class##p, k, "fclass." #p " %1, %3")                   \
  X(up##p, k, "fadd." #p " %0, %3, %4, rup") X(even##p, k, "fmul." #p " %0, %3, %4, rne")       \
  X(cancel##p, k, "fmul." #p " %0, %3, %4; fmsub." #p " %0, %3, %4, %0")                        \
  X(to_w##p, k, "fcvt.w." #p " %1, %3") X(to_wu##p, k, "fcvt.wu." #p " %1, %3")                 \
  X(cut##p, k, "fcvt.w." #p " %1, %3, rtz") X(from_w##p, 'x', "fcvt." #p ".w %0, %6")           \
  X(from_wu##p, 'x', "fcvt." #p ".wu %0, %6") WIDE(X, p, k, move)
#define ALL(X)                                    \
  EACH(X, s, 's', "w") EACH(X, d, 'd', "d")       \
  X(narrow, 'd', "fcvt.s.d %0, %3") X(widen, 's', "fcvt.d.s %0, %3")
#define RUN(name, kind, code) name();

ALL(DEFINE)

void _start(void) {
  ALL(RUN)
  flush();
  call(93, 0, 0, 0);
}
