package dev.opwright.emulator.engine;

/**
 * When code is generated.
 *
 * @param warm the runs of a form after which it gets a handler
 * @param hot the arrivals at an instruction after which a region starts there
 * @param busy the entries of a region after which it takes in its busy neighbours; going in and out
 *     has then cost about as much as translating them again
 * @param eager whether regions take in code that has hardly run
 */
public record Tuning(int warm, int hot, int busy, boolean eager) {
  public static final Tuning USUAL = new Tuning(500, 2000, 10_000_000, false);

  /** Generates all that it can at once, for tests of the generated code. */
  public static final Tuning EAGER = new Tuning(0, 1, 50, true);
}
