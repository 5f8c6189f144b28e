package dev.opwright.generator.verilog;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.UnaryOp;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes formulas as assignments. Verilog sizes an expression by what surrounds it, so each
 * operation gets a variable of its own width. Equal operations share one.
 */
final class FormulaSteps {
  private final Map<String, String> variables = new HashMap<>();
  private final Set<String> partlyRead = new LinkedHashSet<>();
  private final StringBuilder declarations = new StringBuilder();
  private final StringBuilder assignments = new StringBuilder();

  String declarations() {
    return declarations.toString();
  }

  String assignments() {
    return assignments.toString();
  }

  /** The variables of which some bits may never be read. */
  Set<String> partlyRead() {
    return partlyRead;
  }

  /** A primary expression of the formula's width. {@code fields} gives one for each field. */
  String value(Expr formula, IntFunction<String> fields) {
    return value(formula, fields, new IdentityHashMap<>());
  }

  private String value(Expr formula, IntFunction<String> fields, Map<Expr, String> known) {
    String code = known.get(formula);
    if (code == null) {
      List<String> of = formula.children().stream().map(it -> value(it, fields, known)).toList();
      code = operation(formula, of, fields);
      known.put(formula, code);
    }
    return code;
  }

  private String variable(int width, String code) {
    if (code.matches("t\\d+")) {
      return code;
    }
    return variables.computeIfAbsent(
        code,
        _ -> {
          String name = "t" + variables.size();
          declarations.append("reg %s %s;\n".formatted(Syntax.range(width), name));
          assignments.append("%s = %s;\n".formatted(name, code));
          return name;
        });
  }

  private String operation(Expr formula, List<String> of, IntFunction<String> fields) {
    return switch (formula) {
      case Expr.Const(int width, long value) -> Syntax.hex(width, value);
      case Expr.Field field -> fields.apply(field.slot());
      case Expr.Slice(var whole, int low, int width) -> slice(of.get(0), whole.width(), low, width);
      case Expr.Extend(var narrow, int width, boolean signed) ->
          extend(of.get(0), narrow.width(), width, signed);
      case Expr.Concat(_, _, int width) -> variable(width, "{%s, %s}".formatted(of.toArray()));
      case Expr.Select(_, _, _, int width) ->
          variable(width, "%s ? %s : %s".formatted(of.toArray()));
      case Expr.Unary(var op, _, int width) -> variable(width, unary(op, of.get(0), width));
      case Expr.Binary binary -> variable(binary.width(), binary(binary, of.get(0), of.get(1)));
      case Expr.Address _, Expr.Local _, Expr.Read _, Expr.Call _ ->
          throw new IllegalArgumentException("a formula is over fields");
    };
  }

  private String slice(String whole, int wholeWidth, int low, int width) {
    String name = variable(wholeWidth, whole);
    partlyRead.add(name);
    return name + "[" + (width == 1 ? "" : low + width - 1 + ":") + low + "]";
  }

  /** A primary expression, made wider. */
  String extend(String code, int from, int to, boolean signed) {
    if (from == to) {
      return code;
    } else if (!signed) {
      return "{%s, %s}".formatted(Syntax.decimal(to - from, 0), code);
    }
    return "{{%s{%s[%s]}}, %2$s}".formatted(to - from, variable(from, code), from - 1);
  }

  private String unary(UnaryOp op, String a, int width) {
    IntFunction<String> bit = at -> slice(a, width, at, 1);
    IntFunction<String> answer = count -> " ? " + Syntax.decimal(width, count) + " : ";
    String none = Syntax.decimal(width, width);
    return switch (op) {
      case NOT -> "~" + a;
      case NEGATE -> "-" + a;
      case COUNT_ONES -> eachBit(width, " + ", at -> extend(bit.apply(at), 1, width, false));
      case REVERSE_BITS -> "{" + eachBit(width, ", ", bit) + "}";
      case TRAILING_ZEROS -> eachBit(width, "", at -> bit.apply(at) + answer.apply(at)) + none;
      case LEADING_ZEROS ->
          eachBit(width, "", at -> bit.apply(width - 1 - at) + answer.apply(at)) + none;
    };
  }

  private String binary(Expr.Binary binary, String a, String b) {
    BinaryOp op = binary.op();
    int width = binary.left().width();
    return switch (op) {
      case ADD, SUB, MUL, AND, OR, XOR, EQUAL, NOT_EQUAL -> a + " " + op.symbol() + " " + b;
      case SHIFT_LEFT -> a + " << " + b;
      case SHIFT_RIGHT_UNSIGNED -> a + " >> " + b;
      case SHIFT_RIGHT_SIGNED -> "$signed(%s) >>> %s".formatted(a, b);
      case LESS_UNSIGNED -> a + " < " + b;
      case AT_MOST_UNSIGNED -> a + " <= " + b;
      case LESS_SIGNED -> "$signed(%s) < $signed(%s)".formatted(a, b);
      case AT_MOST_SIGNED -> "$signed(%s) <= $signed(%s)".formatted(a, b);
      case MUL_HIGH_UNSIGNED, MUL_HIGH_SIGNED -> {
        boolean signed = op == BinaryOp.MUL_HIGH_SIGNED;
        String product =
            extend(a, width, 2 * width, signed) + " * " + extend(b, width, 2 * width, signed);
        yield slice(product, 2 * width, width, width);
      }
      case DIV_UNSIGNED -> "|%2$s ? %1$s / %2$s : ~%2$s".formatted(a, b);
      case REM_UNSIGNED -> "|%2$s ? %1$s %% %2$s : %1$s".formatted(a, b);
      // Simulators differ on the least number divided by -1.
      case DIV_SIGNED ->
          "&%2$s ? -%1$s : |%2$s ? $unsigned($signed(%1$s) / $signed(%2$s)) : ~%2$s"
              .formatted(a, b);
      case REM_SIGNED -> "|%2$s ? $unsigned($signed(%1$s) %% $signed(%2$s)) : %1$s".formatted(a, b);
      case ROTATE_LEFT, ROTATE_RIGHT -> {
        int given = binary.right().width();
        int bits = Math.max(given, Syntax.bitsFor(width));
        String amount =
            variable(bits, extend(b, given, bits, false) + " % " + Syntax.decimal(bits, width));
        boolean left = op == BinaryOp.ROTATE_LEFT;
        String twice = "{%1$s, %1$s} %2$s %3$s".formatted(a, left ? "<<" : ">>", amount);
        yield slice(twice, 2 * width, left ? width : 0, width);
      }
    };
  }

  private static String eachBit(int width, String between, IntFunction<String> each) {
    return IntStream.range(0, width).mapToObj(each).collect(Collectors.joining(between));
  }
}
