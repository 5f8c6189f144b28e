package dev.opwright.generator.source;

import static dev.opwright.generator.source.Language.call;

import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.behaviour.UnaryOp;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes formulas as expressions on {@code long}s that hold zero-extended values.
 *
 * @param within the function that the expression is for; a large formula gets others like it
 * @param leaves the code for fields and addresses
 */
public record FormulaCode(Unit unit, Signature within, Function<Expr, String> leaves) {
  private static final int MAX_INLINE = 400;

  /** A truth value, for a formula of one bit. It can stand beside {@code &&}. */
  public String condition(Expr formula) {
    String code = formula instanceof Expr.Binary binary ? logic(binary) : null;
    if (code == null && formula instanceof Expr.Unary(var op, var of, _) && op == UnaryOp.NOT) {
      code = "!(" + condition(of) + ")";
    }
    return code == null ? value(formula) + " != 0" : shortened(code, Language.Type.BOOLEAN);
  }

  private @Nullable String logic(Expr.Binary binary) {
    Expr left = binary.left();
    Expr right = binary.right();
    return switch (binary.op()) {
      case AND -> condition(left) + " && " + condition(right);
      case OR -> "((" + condition(left) + ") || (" + condition(right) + "))";
      case EQUAL -> value(left) + " == " + value(right);
      case NOT_EQUAL -> value(left) + " != " + value(right);
      case LESS_UNSIGNED -> call("lessUnsigned", value(left), value(right));
      case AT_MOST_UNSIGNED -> "!" + call("lessUnsigned", value(right), value(left));
      case LESS_SIGNED -> call("lessSigned", value(left), value(right), left.width());
      case AT_MOST_SIGNED -> "!" + call("lessSigned", value(right), value(left), left.width());
      default -> null;
    };
  }

  /** A value that can stand beside any operator. */
  public String value(Expr formula) {
    String code =
        switch (formula) {
          case Expr.Const known -> unit.language.number(known.value());
          case Expr.Field _, Expr.Address _ -> leaves.apply(formula);
          case Expr.Local _, Expr.Read _, Expr.Call _ ->
              throw new IllegalArgumentException("not a formula");
          case Expr.Slice(var of, int low, int width) -> slice(value(of), low, width);
          case Expr.Extend(var of, int width, boolean signed) ->
              signed ? slice(call("signExtend", value(of), of.width()), 0, width) : value(of);
          case Expr.Concat(var high, var low, _) ->
              "((" + value(high) + " << " + low.width() + ") | " + value(low) + ")";
          case Expr.Select(var test, var then, var otherwise, _) ->
              "(" + condition(test) + " ? " + value(then) + " : " + value(otherwise) + ")";
          case Expr.Unary(var op, var of, int width) -> unary(op, value(of), width);
          case Expr.Binary binary ->
              binary.op().compares()
                  ? "("
                      + condition(binary)
                      + " ? "
                      + value(Exprs.TRUE)
                      + " : "
                      + value(Exprs.FALSE)
                      + ")"
                  : arithmetic(binary);
        };
    return shortened(code, Language.Type.LONG);
  }

  /** The number that a formula's bits stand for in a type. */
  public String number(Expr formula, Type type) {
    if (!type.isSigned() || type.width() == 64) {
      return value(formula);
    }
    Expr narrowest = formula instanceof Expr.Extend it && it.signed() ? it.of() : formula;
    return call("signExtend", value(narrowest), Math.min(narrowest.width(), type.width()));
  }

  private String slice(String value, int low, int width) {
    return unit.language.slice(value, low, width);
  }

  private String unary(UnaryOp op, String of, int width) {
    return switch (op) {
      case NOT -> "(" + of + " ^ " + unit.language.number(Type.mask(width)) + ")";
      case NEGATE -> slice("(0 - " + of + ")", 0, width);
      case COUNT_ONES -> call("countOnes", of);
      case LEADING_ZEROS -> call("trailingZeros", call("reverseBits", of, width), width);
      case TRAILING_ZEROS -> call("trailingZeros", of, width);
      case REVERSE_BITS -> call("reverseBits", of, width);
    };
  }

  private String arithmetic(Expr.Binary binary) {
    String left = value(binary.left());
    String right = value(binary.right());
    int width = binary.width();
    if (binary.op() == BinaryOp.SHIFT_LEFT
        && binary.right() instanceof Expr.Const(_, long amount)
        && amount >= 0
        && amount < width) {
      return slice("(" + left + " << " + amount + ")", 0, width);
    }
    return switch (binary.op()) {
      case AND, OR, XOR -> "(" + left + " " + binary.op().symbol() + " " + right + ")";
      case ADD, SUB, MUL ->
          slice("(" + left + " " + binary.op().symbol() + " " + right + ")", 0, width);
      // The library has a function for each of the others, named after it.
      default -> {
        String name = "op" + Identifiers.capitalised(binary.op().name());
        yield slice(call(name, left, right, width), 0, width);
      }
    };
  }

  private String shortened(String code, Language.Type type) {
    if (code.length() <= MAX_INLINE) {
      return code;
    }
    Signature signature = within.giving(type);
    Block body = Block.of("return " + code + ";");
    return signature.call(
        unit.language,
        unit.once(List.of(signature, code), "formula", name -> unit.define(name, signature, body)));
  }
}
