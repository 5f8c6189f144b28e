package dev.opwright.backend.code;

/** Says that a tree has no cover, or none with the registers at hand. */
public final class NoWay extends RuntimeException {
  public NoWay(Object what) {
    super(what.toString(), null, false, false);
  }
}
