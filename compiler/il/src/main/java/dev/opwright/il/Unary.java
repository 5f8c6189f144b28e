package dev.opwright.il;

import org.jspecify.annotations.Nullable;

/** The operations on one operand, named as in the text. */
public enum Unary {
  COPY,
  NEG,
  /** The same bits, between an integer and a float of one size. */
  CAST,
  EXTSB,
  EXTUB,
  EXTSH,
  EXTUH,
  EXTSW,
  EXTUW,
  /** Single to double. */
  EXTS,
  /** Double to single. */
  TRUNCD,
  STOSI,
  STOUI,
  DTOSI,
  DTOUI,
  SWTOF,
  UWTOF,
  SLTOF,
  ULTOF;

  /** The extension of the low 1, 2 or 4 bytes. */
  public static Unary extension(int bytes, boolean signed) {
    return switch (bytes) {
      case 1 -> signed ? EXTSB : EXTUB;
      case 2 -> signed ? EXTSH : EXTUH;
      case 4 -> signed ? EXTSW : EXTUW;
      default -> throw new IllegalArgumentException("no extension of " + bytes + " bytes");
    };
  }

  /** How many low bits an integer extension keeps; zero for any other operation. */
  public int keptBits() {
    return switch (this) {
      case EXTSB, EXTUB -> 8;
      case EXTSH, EXTUH -> 16;
      case EXTSW, EXTUW -> 32;
      default -> 0;
    };
  }

  public boolean extendsSign() {
    return this == EXTSB || this == EXTSH || this == EXTSW;
  }

  /** The operand's type, or null if the operation cannot give this type of result. */
  public @Nullable Type operandType(Type result) {
    return switch (this) {
      case COPY, NEG -> result;
      case CAST ->
          switch (result) {
            case W -> Type.S;
            case L -> Type.D;
            case S -> Type.W;
            case D -> Type.L;
          };
      case EXTSB, EXTUB, EXTSH, EXTUH -> result.isFloat() ? null : Type.W;
      case EXTSW, EXTUW -> result == Type.L ? Type.W : null;
      case EXTS -> result == Type.D ? Type.S : null;
      case TRUNCD -> result == Type.S ? Type.D : null;
      case STOSI, STOUI -> result.isFloat() ? null : Type.S;
      case DTOSI, DTOUI -> result.isFloat() ? null : Type.D;
      case SWTOF, UWTOF -> result.isFloat() ? Type.W : null;
      case SLTOF, ULTOF -> result.isFloat() ? Type.L : null;
    };
  }

  /** The normalised result. A float that is out of an integer's range gives any value. */
  public long apply(Type result, long a) {
    return result.normalize(
        switch (this) {
          case COPY, CAST -> a;
          case NEG -> result.isFloat() ? a ^ (1L << (result.bits() - 1)) : -a;
          case EXTSB -> (byte) a;
          case EXTUB -> a & 0xff;
          case EXTSH -> (short) a;
          case EXTUH -> a & 0xffff;
          case EXTSW -> (int) a;
          case EXTUW -> a & 0xffffffffL;
          case EXTS -> Floats.bits(Type.D, Floats.value(Type.S, a));
          case TRUNCD -> Floats.bits(Type.S, Floats.value(Type.D, a));
          case STOSI -> (long) Floats.value(Type.S, a);
          case DTOSI -> (long) Floats.value(Type.D, a);
          case STOUI -> Floats.toUnsigned(Floats.value(Type.S, a));
          case DTOUI -> Floats.toUnsigned(Floats.value(Type.D, a));
          case SWTOF -> Floats.ofSigned(result, (int) a);
          case UWTOF -> Floats.ofSigned(result, a & 0xffffffffL);
          case SLTOF -> Floats.ofSigned(result, a);
          case ULTOF -> Floats.ofUnsigned(result, a);
        });
  }
}
