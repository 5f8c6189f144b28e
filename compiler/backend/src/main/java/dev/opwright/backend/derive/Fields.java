package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.UnaryOp;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the fields of a formula stand for once an instruction has been run on unknowns. With these,
 * all that it does is plain formulas. Below {@link #PORT}, a field is the raw bits of a slot.
 */
final class Fields {
  /** In a {@link Reading}, a register that a slot chooses; in an {@link Opcode}, a {@link Port}. */
  static final int PORT = 16;

  static final int LOADED = 48;

  /** A flag, by its number among the units. A {@link Reading} has none. */
  static final int FLAG = 64;

  /** Any other register, by its number in the {@link StateTable}. */
  static final int STATE = 128;

  private Fields() {}

  static boolean isBits(int field) {
    return field < PORT;
  }

  static boolean isPort(int field) {
    return field >= PORT && field < LOADED;
  }

  static boolean isLoaded(int field) {
    return field >= LOADED && field < FLAG;
  }

  static boolean isFlag(int field) {
    return field >= FLAG && field < STATE;
  }

  static BitSet in(Expr expr) {
    var found = new BitSet();
    collect(expr, found);
    return found;
  }

  static void collect(Expr expr, BitSet found) {
    if (expr instanceof Expr.Field field) {
      found.set(field.slot());
    }
    for (Expr child : expr.children()) {
      collect(child, found);
    }
  }

  /** Whether a formula depends on flags or other state, and on no operand. */
  static boolean readsOnlyState(Expr formula) {
    return in(formula).nextSetBit(0) >= FLAG;
  }

  static Expr replace(Expr formula, int field, Expr value) {
    return Formulas.substitute(
        formula, leaf -> leaf instanceof Expr.Field(int own, _) && own == field ? value : leaf);
  }

  /** Some bits of a formula, taken from as deep within it as bitwise operations allow. */
  static Expr part(Expr formula, int at, int width) {
    if (width == formula.width()) {
      return formula;
    }
    int end = at + width;
    return switch (formula) {
      case Expr.Slice(var of, int low, _) -> part(of, low + at, width);
      case Expr.Concat(var high, var low, _) when end <= low.width() || at >= low.width() ->
          at < low.width() ? part(low, at, width) : part(high, at - low.width(), width);
      case Expr.Concat(var high, var low, _) ->
          Exprs.concat(part(high, 0, end - low.width()), part(low, at, low.width() - at));
      case Expr.Extend(var of, _, boolean signed) when end <= of.width() || signed && width == 1 ->
          part(of, Math.min(at, of.width() - 1), width);
      case Expr.Unary(var op, var of, _) when op == UnaryOp.NOT -> Exprs.not(part(of, at, width));
      case Expr.Binary binary -> part(binary, at, width);
      case Expr.Select(var condition, var then, var otherwise, _) -> {
        Expr first = part(then, at, width);
        Expr second = part(otherwise, at, width);
        yield first.equals(second) ? first : Exprs.select(condition, first, second);
      }
      default -> Exprs.slice(formula, at, width);
    };
  }

  private static Expr part(Expr.Binary binary, int at, int width) {
    BinaryOp op = binary.op();
    Expr left = binary.left();
    if (op == BinaryOp.AND
        || op == BinaryOp.OR
        || op == BinaryOp.XOR
        || at == 0
            && width > 1
            && (op == BinaryOp.ADD || op == BinaryOp.SUB || op == BinaryOp.MUL)) {
      return Exprs.binary(op, part(left, at, width), part(binary.right(), at, width));
    } else if (binary.right() instanceof Expr.Const(_, long value)) {
      long up =
          switch (op) {
            case SHIFT_LEFT -> value;
            case SHIFT_RIGHT_UNSIGNED -> -value;
            case MUL -> Long.bitCount(value) == 1 ? Long.numberOfTrailingZeros(value) : 0;
            default -> 0;
          };
      if (up != 0 && (at + width <= up || at - up >= left.width())) {
        return Exprs.constant(width, 0);
      } else if (up != 0 && at >= up && at - up + width <= left.width()) {
        return part(left, at - (int) up, width);
      }
    }
    return Exprs.slice(binary, at, width);
  }

  /** The bits in which a new value may differ from the old one. */
  static long changed(Expr old, Expr value) {
    long changed = 0;
    for (int at = 0; at < value.width(); at++) {
      changed |= part(value, at, 1).equals(part(old, at, 1)) ? 0 : 1L << at;
    }
    return changed;
  }

  /** Notes, by field, the bits of state that a formula reads. */
  static void noteReads(@Nullable Expr formula, Map<Integer, Long> bits) {
    switch (formula) {
      case null -> {}
      case Expr.Field(int field, int width) -> note(bits, field, Bits.mask(width));
      case Expr.Slice(Expr.Field(int field, _), int low, int width) ->
          note(bits, field, Bits.mask(width) << low);
      case Expr.Binary(var op, Expr.Field(int field, _), Expr.Const mask, _)
          when op == BinaryOp.AND ->
          note(bits, field, mask.value());
      case Expr.Slice(var of, int low, int width) when !part(of, low, width).equals(formula) ->
          noteReads(part(of, low, width), bits);
      default -> formula.children().forEach(child -> noteReads(child, bits));
    }
  }

  static void note(Map<Integer, Long> bits, int field, long more) {
    if (field >= FLAG && more != 0) {
      bits.merge(field, more, (a, b) -> a | b);
    }
  }
}
