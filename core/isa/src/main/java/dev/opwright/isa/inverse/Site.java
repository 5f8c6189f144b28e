package dev.opwright.isa.inverse;

/** The address of an instruction, and of the one after it. */
public record Site(long address, long next) {
  public static final Site NOWHERE = new Site(0, 0);
}
