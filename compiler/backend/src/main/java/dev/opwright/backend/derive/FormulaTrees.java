package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import java.util.BitSet;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/**
 * Writes a formula of any widths in the selector's normal form: a tree at the width of a register.
 * Each step is an identity. Null means that the formula has no such form.
 */
final class FormulaTrees {
  private final int bits;
  private final PatternBuilder leaves;
  private final Effects.@Nullable Access load;

  FormulaTrees(int bits, PatternBuilder leaves, Effects.@Nullable Access load) {
    this.bits = bits;
    this.leaves = leaves;
    this.load = load;
  }

  /** An address, without the masking by which some processors ignore its lowest bits. */
  @Nullable Node address(Expr address, long ignored) {
    if (address.width() > bits && !fitsRegister(address)) {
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

  /** A tree whose low bits are the formula's; the others may be anything. */
  @Nullable Node low(Expr expr) {
    if (isLiteral(expr)) {
      return literal(Exprs.resize(expr, bits, true));
    }
    if (expr.width() > bits) {
      return null;
    }
    return switch (expr) {
      case Expr.Field(int field, _) when Fields.isRegister(field) -> leaves.input(field);
      case Expr.Field(int field, _) when field == Fields.LOADED -> loaded(Op.LOAD);
      case Expr.Slice(var of, int from, int width) when of.width() > bits ->
          from + width > bits || !(narrowed(of) instanceof Expr narrow)
              ? null
              : low(Exprs.slice(narrow, from, width));
      case Expr.Slice(var of, int from, _) ->
          from == 0 ? low(of) : both(Op.SHR, low(of), Node.constant(from));
      case Expr.Extend(var of, _, boolean signed) -> extended(of, signed);
      case Expr.Unary(var op, var of, _) ->
          switch (op) {
            case NOT -> both(Op.XOR, low(of), Node.constant(-1));
            case NEGATE -> both(Op.SUB, Node.constant(0), low(of));
            default -> null;
          };
      case Expr.Binary binary -> binary(binary);
      case Expr.Concat(var high, var rest, _) ->
          Exprs.is(rest, 0)
              ? inPlace(high, rest.width())
              : both(Op.OR, inPlace(high, rest.width()), extended(rest, false));
      default -> null;
    };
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
      return literal(Exprs.resize(expr, bits, signed));
    }
    if (expr instanceof Expr.Field(int field, int width) && field == Fields.LOADED) {
      return loaded(signed && width < bits ? Op.LOAD_SIGNED : Op.LOAD);
    }
    Node tree = low(expr);
    boolean isClean =
        expr instanceof Expr.Extend wider
            ? signed || !wider.signed()
            : !signed && expr instanceof Expr.Binary binary && binary.op().compares();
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
      return literal(Exprs.resize(Exprs.concat(high, Exprs.constant(from, 0)), bits, true));
    }
    return high instanceof Expr.Slice(var of, int own, _) && own == from && of.width() <= bits
        ? both(Op.AND, low(of), Node.constant(-1L << from))
        : both(Op.SHL, low(high), Node.constant(from));
  }

  /** The low bits of arithmetic that is done wider than a register, to catch a carry. */
  private @Nullable Expr narrowed(Expr wide) {
    if (wide instanceof Expr.Binary(var op, var left, var right, _)
        && EnumSet.of(
                BinaryOp.ADD, BinaryOp.SUB, BinaryOp.MUL, BinaryOp.AND, BinaryOp.OR, BinaryOp.XOR)
            .contains(op)) {
      return Exprs.binary(op, Exprs.slice(left, 0, bits), Exprs.slice(right, 0, bits));
    }
    return null;
  }

  private @Nullable Node loaded(Op op) {
    if (load == null) {
      return null;
    }
    int width = load.value().width();
    Node address = address(load.address(), width / load.memory().cellBits() - 1);
    return address == null || width > bits ? null : Node.sized(op, width, address);
  }

  private static boolean isLiteral(Expr expr) {
    BitSet fields = Fields.in(expr);
    return fields.cardinality() <= 1
        && Fields.isBits(fields.length() - 1)
        && !Formulas.usesAddress(expr);
  }

  private @Nullable Node literal(Expr value) {
    return value instanceof Expr.Const known
        ? Node.constant(Bits.extend(known.value(), bits))
        : leaves.immediate(value);
  }

  private static @Nullable Node both(Op op, @Nullable Node left, @Nullable Node right) {
    return left == null || right == null ? null : Node.of(op, left, right);
  }

  private boolean fitsRegister(Expr wide) {
    return Exprs.is(Exprs.slice(wide, bits, wide.width() - bits), 0);
  }
}
