package dev.opwright.passes;

/** Something was still changing when its bound on rounds was reached. */
public final class NoFixedPointException extends IllegalStateException {
  private final String pass;

  /** Names the pass that did not settle. */
  public NoFixedPointException(String pass, int bound) {
    super(pass + " reached no fixed point in " + bound + " rounds");
    this.pass = pass;
  }

  /** The name of the pass that did not settle. */
  public String pass() {
    return pass;
  }
}
