package dev.opwright.emulator.engine;

/**
 * When code is generated.
 *
 * @param warm the runs of a form after which it gets a handler
 * @param hot the arrivals at an instruction after which a region starts there; 0 for never
 * @param eager whether regions take in code that has hardly run
 */
public record Tuning(int warm, int hot, boolean eager) {
  public static final Tuning USUAL =
      new Tuning(Integer.getInteger("k.warm", 2000), Integer.getInteger("k.hot", 10_000), false);

  /** Generates all that it can at once, for tests of the generated code. */
  public static final Tuning EAGER = new Tuning(0, 1, true);
}
