package dev.opwright.generator.llvm;

/** Ends the translation of a proved pattern that a selection DAG cannot say. */
final class NoCounterpart extends RuntimeException {
  NoCounterpart(String reason) {
    super(reason, null, false, false);
  }

  static void unless(boolean condition, String reason) {
    if (!condition) {
      throw new NoCounterpart(reason);
    }
  }
}
