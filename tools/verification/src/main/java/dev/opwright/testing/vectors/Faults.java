package dev.opwright.testing.vectors;

import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Plants small faults in a piece of code, one in each copy. */
final class Faults {
  private Faults() {}

  static List<Probe> of(List<Stmt> body, List<Stmt> leftOut, IntFunction<String> names) {
    var faults = new ArrayList<Probe>();
    for (Probe.Site site : Probe.sites(body, leftOut)) {
      Stmt stmt = site.stmt();
      if (stmt instanceof Stmt.Load(var local, var memory, _)
          && local.id() == Stmt.Load.DUMMY
          && !memory.ports()) {
        continue; // A vector lists the cells of a memory, but not the accesses to them.
      }
      if (!(stmt instanceof Stmt.Set || stmt instanceof Stmt.Load || stmt instanceof Stmt.If)) {
        Stmt dead = new Stmt.If(Exprs.FALSE, List.of(stmt), List.of());
        faults.add(fault(site, dead, Exprs.TRUE, () -> "`" + head(stmt, names) + "` is left out"));
      }
      List<Expr> inputs = stmt.inputs();
      for (int at = 0; at < inputs.size(); at++) {
        if (at == 0 && stmt instanceof Stmt.Write write && !write.register().isFile()) {
          continue;
        }
        Map<Expr, Expr> wrong = variants(inputs.get(at));
        for (Expr stuck : stuckBits(inputs.get(at))) {
          wrong.putIfAbsent(stuck, differ(inputs.get(at), stuck));
        }
        wrong.remove(inputs.get(at));
        for (Map.Entry<Expr, Expr> input : wrong.entrySet()) {
          Iterator<Expr> changed = with(inputs, at, input.getKey()).iterator();
          Stmt faulty = stmt.mapInputs(_ -> changed.next());
          faults.add(
              fault(
                  site,
                  faulty,
                  takesEffect(input.getValue(), differ(inputs.get(at), input.getKey())),
                  () -> "`" + head(stmt, names) + "` becomes `" + head(faulty, names) + "`"));
        }
      }
    }
    return faults;
  }

  /** A selection, so that the small test mostly spares the evaluator the large one. */
  private static Expr takesEffect(Expr node, Expr whole) {
    return node.equals(whole) ? node : new Expr.Select(node, whole, Exprs.FALSE, 1);
  }

  private static Probe fault(Probe.Site site, Stmt faulty, Expr needs, Supplier<String> text) {
    return new Probe(
        Probe.Kind.FAULT, text, site.stmt(), needs, site.replace().apply(List.of(faulty)));
  }

  private static String head(Stmt stmt, IntFunction<String> names) {
    return BehaviourText.of(List.of(stmt), names).lines().findFirst().orElseThrow();
  }

  private static List<Expr> with(List<Expr> all, int at, Expr other) {
    var changed = new ArrayList<>(all);
    changed.set(at, other);
    return changed;
  }

  /** The lowest bit is stuck at one, or the highest at zero. */
  private static List<Expr> stuckBits(Expr value) {
    int width = value.width();
    return value instanceof Expr.Const
        ? List.of()
        : List.of(
            Exprs.binary(BinaryOp.OR, value, Exprs.constant(width, 1)),
            Exprs.and(value, Exprs.constant(width, Type.mask(width - 1))));
  }

  /** The expression with one of its nodes changed, in each way, and when that node then differs. */
  private static Map<Expr, Expr> variants(Expr expr) {
    var found = new ArrayList<Expr>();
    if (expr.width() == 1) {
      found.addAll(List.of(Exprs.FALSE, Exprs.TRUE));
    }
    switch (expr) {
      case Expr.Const(int width, long value) -> found.add(Exprs.constant(width, value ^ 1));
      case Expr.Address(int width, boolean next) -> found.add(new Expr.Address(width, !next));
      case Expr.Unary unary -> found.add(unary.of());
      case Expr.Extend(var of, int width, boolean signed) ->
          found.add(Exprs.resize(of, width, !signed));
      case Expr.Slice(var of, int low, int width) ->
          found.add(Exprs.slice(of, low == 0 ? 1 : low - 1, width));
      case Expr.Binary(var op, var left, var right, _) ->
          mistakenFor(op).forEach(other -> found.add(Exprs.binary(other, left, right)));
      case Expr.Field _, Expr.Local _, Expr.Read _, Expr.Concat _, Expr.Select _, Expr.Call _ -> {}
    }
    var all = new LinkedHashMap<Expr, Expr>();
    found.forEach(other -> all.put(other, differ(expr, other)));
    if (!(expr instanceof Expr.Read read) || read.register().isFile()) {
      List<Expr> children = expr.children();
      for (int at = 0; at < children.size(); at++) {
        for (Map.Entry<Expr, Expr> child : variants(children.get(at)).entrySet()) {
          all.putIfAbsent(expr.withChildren(with(children, at, child.getKey())), child.getValue());
        }
      }
    }
    return all;
  }

  private static Expr differ(Expr one, Expr other) {
    return Exprs.not(Exprs.equal(one, other));
  }

  private static List<BinaryOp> mistakenFor(BinaryOp op) {
    return switch (op) {
      case ADD -> List.of(BinaryOp.SUB, BinaryOp.XOR);
      case SUB, MUL -> List.of(BinaryOp.ADD);
      case MUL_HIGH_UNSIGNED -> List.of(BinaryOp.MUL_HIGH_SIGNED);
      case MUL_HIGH_SIGNED -> List.of(BinaryOp.MUL_HIGH_UNSIGNED);
      case DIV_UNSIGNED -> List.of(BinaryOp.DIV_SIGNED);
      case DIV_SIGNED -> List.of(BinaryOp.DIV_UNSIGNED);
      case REM_UNSIGNED -> List.of(BinaryOp.REM_SIGNED);
      case REM_SIGNED -> List.of(BinaryOp.REM_UNSIGNED);
      case AND, XOR -> List.of(BinaryOp.OR);
      case OR -> List.of(BinaryOp.AND, BinaryOp.XOR);
      case SHIFT_LEFT -> List.of(BinaryOp.ROTATE_LEFT);
      case SHIFT_RIGHT_UNSIGNED -> List.of(BinaryOp.SHIFT_RIGHT_SIGNED);
      case SHIFT_RIGHT_SIGNED, ROTATE_RIGHT -> List.of(BinaryOp.SHIFT_RIGHT_UNSIGNED);
      case ROTATE_LEFT -> List.of(BinaryOp.SHIFT_LEFT);
      case EQUAL -> List.of(BinaryOp.AT_MOST_UNSIGNED);
      case NOT_EQUAL -> List.of(BinaryOp.LESS_UNSIGNED);
      case LESS_UNSIGNED -> List.of(BinaryOp.AT_MOST_UNSIGNED, BinaryOp.LESS_SIGNED);
      case LESS_SIGNED -> List.of(BinaryOp.AT_MOST_SIGNED, BinaryOp.LESS_UNSIGNED);
      case AT_MOST_UNSIGNED -> List.of(BinaryOp.LESS_UNSIGNED, BinaryOp.AT_MOST_SIGNED);
      case AT_MOST_SIGNED -> List.of(BinaryOp.LESS_SIGNED, BinaryOp.AT_MOST_UNSIGNED);
    };
  }
}
