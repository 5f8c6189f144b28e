package dev.opwright.emulator.engine;

/** Executes instructions of one form. */
public abstract class Handler {
  /** Gives the address at which execution goes on. */
  public abstract long run(Core core, Op op);
}
