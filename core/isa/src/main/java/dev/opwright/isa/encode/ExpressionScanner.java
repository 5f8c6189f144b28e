package dev.opwright.isa.encode;

/** Tells the matcher how far an expression reaches. Its grammar is the caller's. */
public interface ExpressionScanner {
  /**
   * Where the longest expression that starts at {@code start} ends, or -1 if none starts there. It
   * looks no further than {@code limit}, and leaves out trailing space.
   */
  int endOfExpression(String text, int start, int limit);
}
