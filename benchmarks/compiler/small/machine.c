/* An interpreter of byte code, with a switch and state in globals. */
enum { PUSH, ADD, SUB, DUP, SWAP, XOR, OVER, JNZ, DROP, STOP };

static const unsigned char code[] = {PUSH, 1,    PUSH, 250, SWAP, OVER, ADD, DUP,  PUSH, 77,  XOR,
                                     ADD,  SWAP, PUSH, 1,   SUB,  DUP,  JNZ, 4,    DROP, STOP};
static int stack[16];
static unsigned char top, counter;

int run(const unsigned char *program) {
  int t;
  for (top = counter = 0;;) {
    switch (program[counter++]) {
      case PUSH: stack[++top] = program[counter++]; break;
      case ADD: t = stack[top--]; stack[top] = (stack[top] + t) & 0x3FFF; break;
      case SUB: t = stack[top--]; stack[top] -= t; break;
      case XOR: t = stack[top--]; stack[top] ^= t; break;
      case DUP: t = stack[top]; stack[++top] = t; break;
      case OVER: t = stack[top - 1]; stack[++top] = t; break;
      case SWAP: t = stack[top]; stack[top] = stack[top - 1]; stack[top - 1] = t; break;
      case JNZ: counter = stack[top--] ? program[counter] : counter + 1; break;
      case DROP: top--; break;
      default: return stack[top];
    }
  }
}

int main(void) { return run(code) >> 4 & 127; }
