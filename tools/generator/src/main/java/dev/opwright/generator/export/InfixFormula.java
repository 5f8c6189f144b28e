package dev.opwright.generator.export;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.behaviour.UnaryOp;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes simple formulas in the operators of GNU as, on 64-bit numbers.
 *
 * @param fields the code for each slot's bits
 */
record InfixFormula(LongFunction<String> literal, IntFunction<String> fields) {
  private static final int MAX_SIZE = 2000;

  private static final class Unwritable extends RuntimeException {
    private Unwritable() {
      super(null, null, false, false);
    }
  }

  /** Null if the formula needs other operators. */
  @Nullable String of(Expr formula) {
    try {
      return Formulas.size(formula, MAX_SIZE) > MAX_SIZE ? null : write(formula);
    } catch (Unwritable _) {
      return null;
    }
  }

  private String write(Expr formula) {
    int width = formula.width();
    return switch (formula) {
      case Expr.Const(_, long value) -> literal.apply(value);
      case Expr.Field(int slot, _) -> fields.apply(slot);
      case Expr.Slice(var of, int low, _) -> masked(join(write(of), ">>", "" + low), width);
      case Expr.Extend(var of, _, boolean signed) ->
          signed ? masked(join(biased(of), "-", signBit(of)), width) : write(of);
      case Expr.Concat(var high, var low, _) ->
          join(join(write(high), "<<", "" + low.width()), "|", write(low));
      case Expr.Unary(var op, var of, _) when op == UnaryOp.NOT ->
          join(write(of), "^", literal.apply(Type.mask(width)));
      case Expr.Binary(var op, var left, var right, _) -> masked(binary(op, left, right), width);
      default -> throw new Unwritable();
    };
  }

  private String binary(BinaryOp op, Expr left, Expr right) {
    // GNU as orders numbers with their sign.
    if (op.compareTo(BinaryOp.LESS_UNSIGNED) >= 0 && left.width() == Long.SIZE) {
      throw new Unwritable();
    }
    String symbol = op.symbol().replaceAll("[us]$", "");
    return switch (op) {
      case ADD, SUB, MUL, AND, OR, XOR, EQUAL, NOT_EQUAL, LESS_UNSIGNED, AT_MOST_UNSIGNED ->
          join(write(left), symbol, write(right));
      case SHIFT_LEFT, SHIFT_RIGHT_UNSIGNED -> {
        // What GNU as makes of a count over 63 depends on its version.
        if (!(right instanceof Expr.Const) && right.width() > 6) {
          throw new Unwritable();
        }
        yield join(write(left), symbol, write(right));
      }
      case LESS_SIGNED, AT_MOST_SIGNED -> join(biased(left), symbol, biased(right));
      default -> throw new Unwritable();
    };
  }

  /** With its sign bit flipped, which turns signed order into unsigned. */
  private String biased(Expr value) {
    return join(write(value), "^", signBit(value));
  }

  private String signBit(Expr value) {
    return literal.apply(1L << (value.width() - 1));
  }

  private String masked(String code, int width) {
    return join(code, "&", literal.apply(Type.mask(width)));
  }

  private static String join(String left, String operator, String right) {
    return "(" + left + " " + operator + " " + right + ")";
  }
}
