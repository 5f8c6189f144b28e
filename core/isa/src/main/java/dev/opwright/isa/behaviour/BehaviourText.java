package dev.opwright.isa.behaviour;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints behaviours for people, with every function and operand written out. */
public final class BehaviourText {
  private final IntFunction<String> fieldNames;
  private final StringBuilder out = new StringBuilder();

  private BehaviourText(IntFunction<String> fieldNames) {
    this.fieldNames = fieldNames;
  }

  /** One statement a line. */
  public static String of(List<Stmt> block, IntFunction<String> fieldNames) {
    var text = new BehaviourText(fieldNames);
    text.block(block, "");
    return text.out.toString();
  }

  public static String of(Expr expr, IntFunction<String> fieldNames) {
    return new BehaviourText(fieldNames).text(expr);
  }

  /**
   * What reading a place gives, with the limbs of a wide one side by side; null if that takes
   * statements.
   *
   * @param bind gives the fields their values
   */
  public static @Nullable String ofValue(Meaning place, UnaryOperator<Behaviour> bind) {
    var parts = new ArrayList<Expr>();
    for (int at = 0; at < Math.max(1, place.limbs().size()); at++) {
      List<Stmt> body =
          bind.apply((place.limbs().isEmpty() ? place : place.limb(at)).reading()).body();
      if (body.size() != 1 || !(body.getFirst() instanceof Stmt.Set(_, Expr value))) {
        return null;
      }
      parts.addFirst(value);
    }
    var text = new BehaviourText(_ -> "");
    if (parts.size() == 1) {
      return text.text(parts.getFirst());
    }
    if (parts.getLast() instanceof Expr.Read(var first, var index)
        && first.limb() != null
        && parts.size() == Limbs.count(first.declaredWidth())
        && IntStream.range(0, parts.size())
            .allMatch(
                at ->
                    parts.reversed().get(at) instanceof Expr.Read it
                        && it.index().equals(index)
                        && it.register().firstSlot() == first.firstSlot() + at * first.slots())) {
      return first.declaredName() + (first.isFile() ? "[" + text.text(index) + "]" : "");
    }
    return String.join(" ++ ", parts.stream().map(text::nested).toList());
  }

  private void block(List<Stmt> block, String indent) {
    for (Stmt stmt : block) {
      out.append(indent).append(head(stmt)).append('\n');
      if (stmt instanceof Stmt.If branch) {
        block(branch.then(), indent + "  ");
        if (!branch.otherwise().isEmpty()) {
          out.append(indent).append("} else {\n");
          block(branch.otherwise(), indent + "  ");
        }
        out.append(indent).append("}\n");
      }
    }
  }

  private String head(Stmt stmt) {
    return switch (stmt) {
      case Stmt.Set(var local, var value) -> text(local) + " = " + text(value);
      case Stmt.Write(var register, var index, var value) ->
          text(new Expr.Read(register, index)) + " = " + text(value);
      case Stmt.Load(var local, var memory, var address) ->
          "%s = %s[%s, u%s]".formatted(text(local), memory.name(), text(address), local.width());
      case Stmt.Store(var memory, var address, var value) ->
          "%s[%s, u%s] = %s".formatted(memory.name(), text(address), value.width(), text(value));
      case Stmt.Jump(var target, boolean delayed) ->
          (delayed ? "delayed pc = " : "pc = ") + text(target);
      case Stmt.If branch -> "if " + text(branch.condition()) + " {";
      case Stmt.Cycles(var count) -> "cycles " + text(count);
      case Stmt.Trap(String name) -> "trap " + name;
      case Stmt.Control control -> lower(control);
      case Stmt.Use use -> lower(use.phase()) + " " + fieldNames.apply(use.slot());
    };
  }

  private String text(Expr expr) {
    return switch (expr) {
      case Expr.Const(_, long value) ->
          value >= 0 && value < 256 ? Long.toString(value) : "0x" + Long.toHexString(value);
      case Expr.Field field -> fieldNames.apply(field.slot());
      case Expr.Local local -> "t" + local.id();
      case Expr.Address address -> address.next() ? "pc.next" : "pc";
      case Expr.Read(var register, var index) -> register.text(text(index));
      case Expr.Call call -> call(call);
      case Expr.Unary unary ->
          switch (unary.op()) {
            case NOT -> "~" + nested(unary.of());
            case NEGATE -> "-" + nested(unary.of());
            default -> lower(unary.op()) + "(" + text(unary.of()) + ")";
          };
      case Expr.Binary(var op, var left, var right, _) ->
          nested(left) + " " + op.symbol() + " " + nested(right);
      case Expr.Slice(Expr.Read(var register, var index), int low, int width)
          when register.limb() != null ->
          register.text(text(index), low, width);
      case Expr.Slice(var of, int low, int width) ->
          nested(of) + "[" + (width == 1 ? "" : low + width - 1 + "..") + low + "]";
      case Expr.Extend(var of, int width, boolean signed) ->
          (signed ? "sign_extend" : "zero_extend") + width + "(" + text(of) + ")";
      case Expr.Concat(var high, var low, _) ->
          (high instanceof Expr.Concat ? text(high) : nested(high)) + " ++ " + nested(low);
      case Expr.Select(var condition, var then, var otherwise, _) ->
          nested(condition) + " ? " + nested(then) + " : " + nested(otherwise);
    };
  }

  private String call(Expr.Call call) {
    var operands = new ArrayList<String>();
    int at = 0;
    for (int width : call.primitive().operandWidths()) {
      List<Expr> limbs = call.operands().subList(at, at + Limbs.count(width));
      operands.add(
          limbs.size() == 1
              ? text(limbs.getFirst())
              : String.join(" ++ ", limbs.reversed().stream().map(this::nested).toList()));
      at += limbs.size();
    }
    return call.primitive().text(operands)
        + (call.width() == call.primitive().width()
            ? ""
            : "[%s..%s]".formatted(call.low() + call.width() - 1, call.low()));
  }

  private String nested(Expr expr) {
    boolean loose =
        expr instanceof Expr.Binary || expr instanceof Expr.Concat || expr instanceof Expr.Select;
    return loose ? "(" + text(expr) + ")" : text(expr);
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
