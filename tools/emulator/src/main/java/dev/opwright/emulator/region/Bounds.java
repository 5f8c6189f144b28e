package dev.opwright.emulator.region;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;

/** How large an expression can be, as an unsigned number. */
public final class Bounds {
  private static final int MAX_DEPTH = 8;

  private Bounds() {}

  public static long largest(Expr expr) {
    return largest(expr, MAX_DEPTH);
  }

  private static long largest(Expr expr, int depth) {
    long all = Type.mask(expr.width());
    if (expr instanceof Expr.Const known) {
      return known.value();
    } else if (depth == 0) {
      return all;
    } else if (expr instanceof Expr.Extend extend && !extend.signed()) {
      return largest(extend.of(), depth - 1);
    } else if (expr instanceof Expr.Select select) {
      long then = largest(select.then(), depth - 1);
      long otherwise = largest(select.otherwise(), depth - 1);
      return Long.compareUnsigned(then, otherwise) > 0 ? then : otherwise;
    } else if (expr instanceof Expr.Binary(var op, var left, var right, _)) {
      if (op == BinaryOp.AND) {
        return largest(right, depth - 1);
      } else if (op == BinaryOp.ADD || op == BinaryOp.MUL) {
        long a = largest(left, depth - 1);
        long b = largest(right, depth - 1);
        long most = op == BinaryOp.ADD ? a + b : a * b;
        return (a | b) >>> 31 == 0 && Long.compareUnsigned(most, all) < 0 ? most : all;
      }
    }
    return all;
  }
}
