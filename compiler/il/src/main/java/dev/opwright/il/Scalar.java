package dev.opwright.il;

/** The type of a value in memory: a byte, a half, or the type of a temporary. */
public enum Scalar implements Aggregate.Element {
  B(1, Type.W),
  H(2, Type.W),
  W(4, Type.W),
  L(8, Type.L),
  S(4, Type.S),
  D(8, Type.D);

  private final int size;
  private final Type carrier;

  Scalar(int size, Type carrier) {
    this.size = size;
    this.carrier = carrier;
  }

  /** The integer of 1, 2, 4 or 8 bytes. */
  public static Scalar integer(int bytes) {
    return switch (bytes) {
      case 1 -> B;
      case 2 -> H;
      case 4 -> W;
      case 8 -> L;
      default -> throw new IllegalArgumentException("no integer has " + bytes + " bytes");
    };
  }

  public static Scalar of(Type type) {
    return switch (type) {
      case W -> W;
      case L -> L;
      case S -> S;
      case D -> D;
    };
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int alignment() {
    return size;
  }

  /** The narrowest type of temporary that holds it. */
  public Type carrier() {
    return carrier;
  }
}
