package dev.opwright.backend.tree;

import java.util.List;
import java.util.Locale;

/** What an {@link Op#FLOAT} node does. Results round to nearest even; integers are cut short. */
public enum FloatOp {
  ADD,
  SUB,
  MUL,
  DIV,
  SQRT,
  NEG,
  ABS,
  EQ,
  LT,
  LE,
  /** From the other format. */
  RESIZE,
  /** The same bits, from a general register. */
  FROM_BITS,
  TO_BITS,
  FROM_S32,
  FROM_U32,
  FROM_S64,
  FROM_U64,
  TO_S32,
  TO_U32,
  TO_S64,
  TO_U64;

  /** The conversion from an integer of 32 or 64 bits. */
  public static FloatOp from(int bits, boolean signed) {
    return bits == 32 ? (signed ? FROM_S32 : FROM_U32) : signed ? FROM_S64 : FROM_U64;
  }

  public static FloatOp to(int bits, boolean signed) {
    return bits == 32 ? (signed ? TO_S32 : TO_U32) : signed ? TO_S64 : TO_U64;
  }

  /** The operation on floats of so many bits. */
  public Node of(int bits, Node... operands) {
    return Node.leaf(Op.FLOAT, ordinal() * 128L + bits).withChildren(List.of(operands));
  }

  /** What a {@link Op#FLOAT} node does. */
  public static FloatOp of(Node node) {
    return values()[node.number() / 128];
  }

  /** The bits of the floats that such a node gives or, if it gives none, takes. */
  public static int bitsOf(Node node) {
    return node.number() % 128;
  }

  /** How a node's number reads, as in {@code add64}. */
  static String nameOf(int number) {
    return values()[number / 128].name().toLowerCase(Locale.ROOT) + "." + number % 128;
  }
}
