package dev.opwright.backend.tree;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a node does, at the width of a register. Shifts by that width or more, and divisions without
 * a result, are undefined.
 */
public enum Op {
  CONSTANT,
  SYMBOL,
  /** A register that is not assigned while the tree is evaluated. */
  REGISTER,
  /** In a pattern, a register operand. */
  INPUT,
  /** In a pattern, a constant operand. */
  IMMEDIATE,
  COPY,
  /** Extends the node's number of low bits by their sign. */
  EXTEND,
  /** Has the node's number of low bits of its operand, and anything above them. */
  LOW_BITS,
  LOAD,
  LOAD_SIGNED,
  /** Puts the right child at the left one. */
  STORE,
  JUMP,
  CALL,
  /**
   * Two words as one, the low one on the left. It is an address, or an operand of a carry chain.
   */
  PAIR,
  /** The sum of two such double words, either of which may be a literal. */
  ADD_WIDE,
  /** Both words of an unsigned product. */
  MUL_WIDE,
  /** Whether the last link of a chain carried or, if the node's number is 1, went below zero. */
  CARRY,
  /** A {@link FloatOp}. */
  FLOAT,
  /** If the comparison on the left holds, the left of the {@link #EITHER} on the right. */
  SELECT,
  EITHER,
  // These work on the node's number of low bits. A rotation's count wraps round, and it leaves
  // anything above those bits.
  ROTATE_LEFT,
  ROTATE_RIGHT,
  COUNT_ONES,
  LEADING_ZEROS,
  TRAILING_ZEROS,
  SWAP_BYTES,
  ADD(BinaryOp.ADD),
  SUB(BinaryOp.SUB),
  MUL(BinaryOp.MUL),
  MUL_HIGH(BinaryOp.MUL_HIGH_SIGNED),
  MUL_HIGH_UNSIGNED(BinaryOp.MUL_HIGH_UNSIGNED),
  DIV(BinaryOp.DIV_SIGNED),
  UDIV(BinaryOp.DIV_UNSIGNED),
  REM(BinaryOp.REM_SIGNED),
  UREM(BinaryOp.REM_UNSIGNED),
  AND(BinaryOp.AND),
  OR(BinaryOp.OR),
  XOR(BinaryOp.XOR),
  SHL(BinaryOp.SHIFT_LEFT),
  SHR(BinaryOp.SHIFT_RIGHT_UNSIGNED),
  SAR(BinaryOp.SHIFT_RIGHT_SIGNED),
  // Comparisons give 0 or 1. One is never more than another: that is written the other way round.
  EQ(BinaryOp.EQUAL),
  NE(BinaryOp.NOT_EQUAL),
  LT(BinaryOp.LESS_SIGNED),
  LE(BinaryOp.AT_MOST_SIGNED),
  ULT(BinaryOp.LESS_UNSIGNED),
  ULE(BinaryOp.AT_MOST_UNSIGNED);

  private final @Nullable BinaryOp meaning;

  Op() {
    this.meaning = null;
  }

  Op(BinaryOp meaning) {
    this.meaning = meaning;
  }

  /** The operation that stands for one of a behaviour, if there is one. */
  public static @Nullable Op of(BinaryOp op) {
    return Arrays.stream(values()).filter(it -> it.meaning == op).findFirst().orElse(null);
  }

  public boolean isBinary() {
    return meaning != null;
  }

  public boolean commutes() {
    return meaning != null ? meaning.commutes() : this == ADD_WIDE;
  }

  public boolean compares() {
    return meaning != null && meaning.compares();
  }

  public boolean shifts() {
    return meaning != null && meaning.shifts();
  }

  public boolean loads() {
    return this == LOAD || this == LOAD_SIGNED;
  }

  /** Whether a binary operation has a result for these sign-extended operands. */
  public boolean isDefined(long left, long right, int bits) {
    return switch (this) {
      case SHL, SHR, SAR -> right >= 0 && right < bits;
      case DIV, REM -> right != 0 && (right != -1 || left != -1L << (bits - 1));
      case UDIV, UREM -> right != 0;
      default -> true;
    };
  }

  /** The same as a formula. */
  public Expr isDefined(Expr left, Expr right) {
    int bits = left.width();
    Expr nonZero = Exprs.not(Exprs.equal(right, Exprs.constant(bits, 0)));
    return switch (this) {
      case SHL, SHR, SAR -> Exprs.binary(BinaryOp.LESS_UNSIGNED, right, Exprs.constant(bits, bits));
      case DIV, REM ->
          Exprs.and(
              nonZero,
              Exprs.not(
                  Exprs.and(
                      Exprs.equal(right, Exprs.constant(bits, -1)),
                      Exprs.equal(left, Exprs.constant(bits, 1L << (bits - 1))))));
      case UDIV, UREM -> nonZero;
      default -> Exprs.TRUE;
    };
  }

  /** Computes a binary operation. Operands and result are sign-extended. */
  public long apply(long left, long right, int bits) {
    long mask = Bits.mask(bits);
    return Bits.extend(
        Objects.requireNonNull(meaning).apply(left & mask, right & mask, bits), bits);
  }

  /** The same as a formula. */
  public Expr apply(Expr left, Expr right) {
    return Exprs.resize(
        Exprs.binary(Objects.requireNonNull(meaning), left, right), left.width(), false);
  }
}
