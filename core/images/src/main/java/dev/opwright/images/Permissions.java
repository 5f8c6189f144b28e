package dev.opwright.images;

/** What a program may do with a part of its memory. */
public record Permissions(boolean read, boolean write, boolean execute) {
  public static final Permissions ALL = new Permissions(true, true, true);
  public static final Permissions CODE = new Permissions(true, false, true);
  public static final Permissions DATA = new Permissions(true, true, false);
  public static final Permissions READ_ONLY = new Permissions(true, false, false);

  /** What either allows. */
  public Permissions union(Permissions other) {
    return new Permissions(read || other.read, write || other.write, execute || other.execute);
  }
}
