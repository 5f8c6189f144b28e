package dev.opwright.generator.export;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.UnaryOp;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes a condition as a Verilog function. Verilog sizes an expression by what surrounds it, so
 * each operation gets a variable of its own width.
 */
final class VerilogFunction {
  private final IntFunction<String> fields;
  private final Map<Expr, String> variables = new IdentityHashMap<>();
  private final StringBuilder declarations = new StringBuilder();
  private final StringBuilder steps = new StringBuilder();

  private VerilogFunction(IntFunction<String> fields) {
    this.fields = fields;
  }

  /** {@code fields} gives each field as bits of the input {@code w}. */
  static String of(String name, int inputWidth, Expr condition, IntFunction<String> fields) {
    var function = new VerilogFunction(fields);
    String result = function.variable(condition);
    return "function %s(input [%s:0] w);\n%s  begin\n%s    %s = %s;\n  end\nendfunction\n"
        .formatted(name, inputWidth - 1, function.declarations, function.steps, name, result);
  }

  private String variable(Expr formula) {
    String name = variables.get(formula);
    if (name == null) {
      String code = operation(formula, formula.children().stream().map(this::variable).toList());
      name = "t" + variables.size();
      variables.put(formula, name);
      declarations.append("  reg [%s:0] %s;\n".formatted(formula.width() - 1, name));
      steps.append("    %s = %s;\n".formatted(name, code));
    }
    return name;
  }

  private String operation(Expr formula, List<String> of) {
    return switch (formula) {
      case Expr.Const(int width, long value) -> width + "'h" + Long.toHexString(value);
      case Expr.Field field -> fields.apply(field.slot());
      case Expr.Slice(_, int low, int width) ->
          "%s[%s:%s]".formatted(of.get(0), low + width - 1, low);
      case Expr.Extend extend -> extend.signed() ? "$signed(" + of.get(0) + ")" : of.get(0);
      case Expr.Concat _ -> "{%s, %s}".formatted(of.toArray());
      case Expr.Select _ -> "%s ? %s : %s".formatted(of.toArray());
      case Expr.Unary unary -> unary(unary.op(), of.get(0), unary.width());
      case Expr.Binary binary -> binary(binary.op(), of.get(0), of.get(1), binary.left().width());
      case Expr.Address _, Expr.Local _, Expr.Read _, Expr.Call _ ->
          throw new IllegalArgumentException("a condition is over fields");
    };
  }

  private static String unary(UnaryOp op, String a, int width) {
    return switch (op) {
      case NOT -> "~" + a;
      case NEGATE -> "-" + a;
      case COUNT_ONES -> eachBit(width, " + ", at -> a + "[" + at + "]");
      case REVERSE_BITS -> "{" + eachBit(width, ", ", at -> a + "[" + at + "]") + "}";
      case TRAILING_ZEROS -> eachBit(width, "", at -> "%s[%s] ? %2$s : ".formatted(a, at)) + width;
      case LEADING_ZEROS ->
          eachBit(width, "", at -> "%s[%s] ? %s : ".formatted(a, width - 1 - at, at)) + width;
    };
  }

  private static String binary(BinaryOp op, String a, String b, int width) {
    String form =
        switch (op) {
          case ADD, SUB, MUL, AND, OR, XOR, SHIFT_LEFT, EQUAL, NOT_EQUAL ->
              "%1$s " + op.symbol() + " %2$s";
          case SHIFT_RIGHT_UNSIGNED -> "%1$s >> %2$s";
          case SHIFT_RIGHT_SIGNED -> "$signed(%1$s) >>> %2$s";
          case LESS_UNSIGNED -> "%1$s < %2$s";
          case AT_MOST_UNSIGNED -> "%1$s <= %2$s";
          case LESS_SIGNED -> "$signed(%1$s) < $signed(%2$s)";
          case AT_MOST_SIGNED -> "$signed(%1$s) <= $signed(%2$s)";
          case MUL_HIGH_UNSIGNED -> "({%3$s'h0, %1$s} * %2$s) >> %3$s";
          case MUL_HIGH_SIGNED ->
              "({{%3$s{%1$s[%3$s - 1]}}, %1$s} * {{%3$s{%2$s[%3$s - 1]}}, %2$s}) >> %3$s";
          case DIV_UNSIGNED -> "%2$s == 0 ? ~%2$s : %1$s / %2$s";
          case REM_UNSIGNED -> "%2$s == 0 ? %1$s : %1$s %% %2$s";
          case DIV_SIGNED -> "%2$s == 0 ? ~%2$s : $unsigned($signed(%1$s) / $signed(%2$s))";
          case REM_SIGNED -> "%2$s == 0 ? %1$s : $unsigned($signed(%1$s) %% $signed(%2$s))";
          case ROTATE_LEFT -> "({%1$s, %1$s} << (%2$s %% %3$s)) >> %3$s";
          case ROTATE_RIGHT -> "{%1$s, %1$s} >> (%2$s %% %3$s)";
        };
    return form.formatted(a, b, width);
  }

  private static String eachBit(int width, String between, IntFunction<String> each) {
    return IntStream.range(0, width).mapToObj(each).collect(Collectors.joining(between));
  }
}
