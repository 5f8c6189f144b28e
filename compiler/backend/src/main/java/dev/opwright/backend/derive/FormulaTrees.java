package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.UnaryOp;
import dev.opwright.isa.state.Memory;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Writes a formula of any widths in the selector's normal form: a tree at the width of a register.
 * Each step is an identity. Null means that the formula has no such form.
 */
final class FormulaTrees {
  private final int bits;
  private final Memory data;
  private final PatternBuilder leaves;

  FormulaTrees(int bits, Memory data, PatternBuilder leaves) {
    this.bits = bits;
    this.data = data;
    this.leaves = leaves;
  }

  /** An address, without the masking by which some processors ignore its lowest bits. */
  @Nullable Node address(Expr address, long ignored) {
    if (bits == 8 && address.width() > bits && address.width() <= 2 * bits) {
      return wide(address, false);
    } else if (address.width() > bits && !fitsRegister(address)) {
      return null;
    }
    Node tree = low(Exprs.slice(address, 0, Math.min(bits, address.width())));
    boolean masked =
        tree != null
            && tree.hasConstant(Op.AND)
            && ((tree.right().value() | ignored) & Bits.mask(address.width()))
                == Bits.mask(address.width());
    return tree != null && masked ? tree.left() : tree;
  }

  /** A tree of two words, whose low bits are the formula's. */
  private @Nullable Node wide(Expr expr, boolean signed) {
    if (isLiteral(expr)) {
      return literal(Exprs.resize(expr, 2 * bits, signed), 2 * bits);
    } else if (expr instanceof Expr.Slice(var of, int from, _) && from == 0) {
      Expr narrow = Fields.part(of, 0, Math.min(of.width(), 2 * bits));
      return narrow instanceof Expr.Slice ? null : wide(narrow, signed);
    } else if (expr instanceof Expr.Extend(var of, _, boolean bySign)
        && !bySign
        && of.width() <= bits) {
      return both(Op.PAIR, extended(of, false), Node.constant(0));
    } else if (expr instanceof Expr.Binary(var op, var left, var right, _) && op == BinaryOp.ADD) {
      boolean isOffset = expr.width() < 2 * bits;
      Node a = wide(left, false);
      Node b = wide(right, isOffset);
      if (a != null
          && b != null
          && a.op() == Op.PAIR
          && b.op() == Op.PAIR
          && a.left().is(0)
          && b.right().is(0)) {
        return Node.of(Op.PAIR, b.left(), a.right());
      }
      return both(Op.ADD_WIDE, a, b);
    }
    return both(
        Op.PAIR,
        low(Fields.part(expr, 0, bits)),
        low(Fields.part(expr, bits, expr.width() - bits)));
  }

  /** A tree whose low bits are the formula's; the others may be anything. */
  @Nullable Node low(Expr expr) {
    if (isLiteral(expr)) {
      return literal(Exprs.resize(expr, bits, true), bits);
    }
    if (expr.width() > bits) {
      return null;
    }
    return switch (expr) {
      case Expr.Field(int field, _) when Fields.isPort(field) -> leaves.input(field);
      case Expr.Field(int field, _) when Fields.isLoaded(field) -> loaded(field, Op.LOAD);
      case Expr.Slice(var of, int from, int width) when of.width() > bits ->
          from + width > bits
                  || !(Fields.part(of, 0, bits) instanceof Expr narrow)
                  || narrow instanceof Expr.Slice
              ? null
              : low(Exprs.slice(narrow, from, width));
      case Expr.Slice(var of, int from, _) ->
          from == 0 ? low(of) : both(Op.SHR, low(of), Node.constant(from));
      case Expr.Extend(var of, _, boolean signed) -> extended(of, signed);
      case Expr.Unary(var op, var of, _) ->
          switch (op) {
            case NOT -> both(Op.XOR, low(of), Node.constant(-1));
            case NEGATE -> both(Op.SUB, Node.constant(0), low(of));
            case COUNT_ONES, LEADING_ZEROS, TRAILING_ZEROS ->
                bits > 8 && low(of) instanceof Node operand
                    ? Node.sized(Op.valueOf(op.name()), of.width(), operand)
                    : null;
            case REVERSE_BITS -> null;
          };
      case Expr.Select(var condition, var then, var otherwise, _) ->
          bits > 8
                  && extended(condition, false) instanceof Node test
                  && low(then) instanceof Node first
                  && low(otherwise) instanceof Node second
              ? Node.select(test, first, second)
              : null;
      case Expr.Binary(var op, var left, var right, int width)
          when op == BinaryOp.ROTATE_LEFT || op == BinaryOp.ROTATE_RIGHT ->
          rotation(Op.valueOf(op.name()), width, left, right);
      case Expr.Binary binary -> binary(binary);
      case Expr.Concat(var high, var rest, _) ->
          Exprs.is(rest, 0)
              ? inPlace(high, rest.width())
              : both(Op.OR, inPlace(high, rest.width()), extended(rest, false));
      default -> null;
    };
  }

  private @Nullable Node rotation(Op op, int width, Expr value, Expr count) {
    if (bits == 8
        || Integer.bitCount(width) != 1
        || !(low(value) instanceof Node rotated)
        || !(extended(count, false) instanceof Node by)) {
      return null;
    }
    boolean isMasked = by.hasConstant(Op.AND) && (~by.right().value() & width - 1) == 0;
    return Node.leaf(op, width).with(rotated, isMasked ? by.left() : by);
  }

  private @Nullable Node binary(Expr.Binary binary) {
    Op op = Op.of(binary.op());
    Expr left = binary.left();
    Expr right = binary.right();
    if (op == null
        || Math.max(left.width(), right.width()) > bits
            && !(op.shifts() && left.width() <= bits && fitsRegister(right))) {
      return null;
    }
    return switch (op) {
      case SHL -> both(op, low(left), extended(right, false));
      case SHR, SAR -> both(op, extended(left, op == Op.SAR), extended(right, false));
      case DIV, REM, LT, LE -> both(op, extended(left, true), extended(right, true));
      case UDIV, UREM, ULT, ULE, EQ, NE -> both(op, extended(left, false), extended(right, false));
      case MUL_HIGH, MUL_HIGH_UNSIGNED ->
          left.width() < bits ? null : both(op, low(left), low(right));
      default -> both(op, low(left), low(right));
    };
  }

  /** A tree for the formula, extended to a whole register. */
  private @Nullable Node extended(Expr expr, boolean signed) {
    if (isLiteral(expr)) {
      return literal(Exprs.resize(expr, bits, signed), bits);
    }
    if (expr instanceof Expr.Field(int field, int width) && Fields.isLoaded(field)) {
      return loaded(field, signed && width < bits ? Op.LOAD_SIGNED : Op.LOAD);
    }
    Node tree = low(expr);
    boolean isClean =
        expr instanceof Expr.Extend wider
            ? signed || !wider.signed()
            : !signed && expr instanceof Expr.Binary binary && binary.op().compares()
                || !signed
                    && expr instanceof Expr.Unary unary
                    && unary.op() != UnaryOp.NOT
                    && unary.op() != UnaryOp.NEGATE;
    if (tree == null || isClean || expr.width() == bits) {
      return tree;
    }
    return signed
        ? Node.sized(Op.EXTEND, expr.width(), tree)
        : Node.of(Op.AND, tree, Bits.mask(expr.width()));
  }

  /** The upper part of a concatenation, with zeros below it. */
  private @Nullable Node inPlace(Expr high, int from) {
    if (isLiteral(high)) {
      return literal(Exprs.resize(Exprs.concat(high, Exprs.constant(from, 0)), bits, true), bits);
    }
    return high instanceof Expr.Slice(var of, int own, _) && own == from && of.width() <= bits
        ? both(Op.AND, low(of), Node.constant(-1L << from))
        : both(Op.SHL, low(high), Node.constant(from));
  }

  private @Nullable Node loaded(int field, Op op) {
    for (Effects.Access load : leaves.opcode().effects().loads()) {
      if (load.field() == field
          && load.value().width() <= bits
          && addressOf(load) instanceof Node address) {
        return Node.sized(op, sizeOf(load), address);
      }
    }
    return null;
  }

  @Nullable Node store(Effects.Access store) {
    return store.value().width() <= bits
            && addressOf(store) instanceof Node address
            && low(store.value()) instanceof Node value
        ? Node.store(sizeOf(store), address, value)
        : null;
  }

  private @Nullable Node addressOf(Effects.Access access) {
    return address(access.address(), access.value().width() / access.memory().cellBits() - 1);
  }

  private int sizeOf(Effects.Access access) {
    int width = access.value().width();
    return access.memory() == data ? width : Node.inSpace(width, access.memory().index());
  }

  static boolean isLiteral(Expr expr) {
    BitSet fields = Fields.in(expr);
    return fields.cardinality() <= 1
        && Fields.isBits(fields.length() - 1)
        && !Formulas.usesAddress(expr);
  }

  private @Nullable Node literal(Expr value, int width) {
    return value instanceof Expr.Const known
        ? Node.constant(Bits.extend(known.value(), width))
        : leaves.immediate(value);
  }

  private static @Nullable Node both(Op op, @Nullable Node left, @Nullable Node right) {
    return left == null || right == null ? null : Node.of(op, left, right);
  }

  private boolean fitsRegister(Expr wide) {
    return Exprs.is(Exprs.slice(wide, bits, wide.width() - bits), 0);
  }
}
