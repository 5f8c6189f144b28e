package dev.opwright.testing.vectors;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.FloatOperation;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.ieee.FloatFormat;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Replaces what the solver cannot get through, floats and wide products, with unknowns that agree
 * where their operands do. A proof about the result holds for the formula; an example may not.
 */
final class Abstraction {
  /** The solver rarely gets through a multiplier or a divider that is wider. */
  private static final int MAX_PRODUCT = 18;

  private static final int FIRST_UNKNOWN = 1 << 29;

  private record Use(Object operation, List<Expr> operands, Expr value) {}

  private final Map<Expr, Expr> done = new IdentityHashMap<>();
  private final List<Use> uses = new ArrayList<>();

  /** The bits of all the parts that it has seen. */
  int size() {
    return done.keySet().stream().mapToInt(Expr::width).sum();
  }

  Expr of(Expr expr) {
    Expr result = done.get(expr);
    if (result == null) {
      result = replaced(Formulas.mapChildren(expr, this::of));
      done.put(expr, result);
    }
    return result;
  }

  private Expr replaced(Expr expr) {
    if (expr instanceof Expr.Call(var primitive, var operands, int low, int width)) {
      var plain = new ArrayList<>(operands);
      if (primitive instanceof FloatOperation operation
          && operation.from() instanceof FloatFormat format
          && format.width() <= Long.SIZE) {
        for (int at = 0; at < operation.kind().arity; at++) {
          plain.set(at, withoutPayload(operands.get(at), format));
        }
      }
      return unknown(List.of(primitive, low, width), plain, width);
    } else if (expr instanceof Expr.Binary(var op, var left, var right, int width)
        && op.compareTo(BinaryOp.MUL) >= 0
        && op.compareTo(BinaryOp.REM_SIGNED) <= 0
        && width > MAX_PRODUCT
        && !(right instanceof Expr.Const)) {
      return unknown(List.of(op, width), List.of(left, right), width);
    }
    return expr;
  }

  /** No operation tells one quiet NaN from another. */
  private static Expr withoutPayload(Expr value, FloatFormat format) {
    Expr nan = Exprs.number(format.width(), format.defaultNan());
    return Exprs.select(Exprs.equal(Exprs.and(value, nan), nan), nan, value);
  }

  private Expr unknown(Object operation, List<Expr> operands, int width) {
    Expr value = new Expr.Local(FIRST_UNKNOWN + uses.size(), width);
    for (Use earlier : uses) {
      if (earlier.operation.equals(operation)) {
        Expr same = Exprs.TRUE;
        for (int at = 0; at < operands.size(); at++) {
          same = Exprs.and(same, Exprs.equal(operands.get(at), earlier.operands.get(at)));
        }
        // Once the two are one formula, all that follows from them is too.
        if (ProbeSolver.isRefuted(Exprs.not(same))) {
          return earlier.value;
        }
        value = Exprs.select(same, earlier.value, value);
      }
    }
    uses.add(new Use(operation, operands, value));
    return value;
  }
}
