package dev.opwright.il;

/** The type of a temporary: a word, a long, a single or a double. */
public enum Type implements AbiType {
  W,
  L,
  S,
  D;

  /** The type of addresses in a program whose pointers have this many bits. */
  public static Type pointer(int pointerBits) {
    return pointerBits == 64 ? L : W;
  }

  public int bits() {
    return this == W || this == S ? 32 : 64;
  }

  public boolean isFloat() {
    return this == S || this == D;
  }

  /** Whether a temporary of type {@code given} may stand here: a long may stand for a word. */
  public boolean accepts(Type given) {
    return this == given || (this == W && given == L);
  }

  /** The one form in which a value of this type is held: 32-bit patterns are sign-extended. */
  public long normalize(long bits) {
    return bits() == 32 ? (int) bits : bits;
  }

  /** The bits of a value of this type, without a sign. */
  public long unsigned(long bits) {
    return bits() == 32 ? bits & 0xffffffffL : bits;
  }
}
