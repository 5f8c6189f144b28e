package dev.opwright.isa.logic;

/** A Boolean algebra whose values are small integers. */
public interface Gates {
  int constant(boolean value);

  int not(int a);

  int and(int a, int b);

  int xor(int a, int b);

  default int or(int a, int b) {
    return not(and(not(a), not(b)));
  }

  default int choose(int condition, int then, int otherwise) {
    return xor(otherwise, and(condition, xor(then, otherwise)));
  }

  /** Thrown when a question takes more than its budget. */
  final class TooHard extends RuntimeException {
    public TooHard() {
      super(null, null, false, false);
    }
  }
}
