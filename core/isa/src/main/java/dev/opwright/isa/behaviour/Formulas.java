package dev.opwright.isa.behaviour;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Queries on expressions, and the evaluation of formulas: those that read no state. */
public final class Formulas {
  private Formulas() {}

  /** Replaces the leaves for which {@code replacement} gives another, and folds the result. */
  public static Expr substitute(Expr expr, UnaryOperator<Expr> replacement) {
    List<Expr> children = expr.children();
    if (children.isEmpty()) {
      return replacement.apply(expr);
    }
    var changed = new ArrayList<Expr>(children.size());
    boolean same = true;
    for (Expr child : children) {
      Expr result = substitute(child, replacement);
      same &= result == child;
      changed.add(result);
    }
    return same ? expr : expr.withChildren(changed);
  }

  /** Replaces every field with one expression. */
  public static Expr withField(Expr expr, Expr field) {
    return substitute(expr, leaf -> leaf instanceof Expr.Field ? field : leaf);
  }

  public static boolean contains(Expr expr, Predicate<Expr> test) {
    if (test.test(expr)) {
      return true;
    }
    for (Expr child : expr.children()) {
      if (contains(child, test)) {
        return true;
      }
    }
    return false;
  }

  public static boolean usesField(Expr expr) {
    return contains(expr, part -> part instanceof Expr.Field);
  }

  public static boolean usesAddress(Expr expr) {
    return contains(expr, part -> part instanceof Expr.Address);
  }

  /** The number of nodes, shared ones counted at each use; counting stops past {@code limit}. */
  public static int size(Expr expr, int limit) {
    int size = 1;
    for (Expr child : expr.children()) {
      if (size <= limit) {
        size += size(child, limit - size);
      }
    }
    return size;
  }

  /** Evaluates a formula of one field. */
  public static long evaluate(Expr formula, long field, long address, long next) {
    return formula instanceof Expr.Field
        ? field
        : evaluate(formula, new long[] {field}, address, next);
  }

  /** Evaluates a formula, given its fields and the two addresses. */
  public static long evaluate(Expr formula, long[] fields, long address, long next) {
    // A chain of tests, most common first: this is hot in the assembler and the disassembler.
    if (formula instanceof Expr.Field field) {
      return fields[field.slot()];
    } else if (formula instanceof Expr.Const known) {
      return known.value();
    } else if (formula instanceof Expr.Binary(var op, var left, var right, _)) {
      long a = evaluate(left, fields, address, next);
      return op.apply(a, evaluate(right, fields, address, next), left.width());
    } else if (formula instanceof Expr.Slice(var of, int low, int width)) {
      return evaluate(of, fields, address, next) >>> low & Type.mask(width);
    } else if (formula instanceof Expr.Extend(var of, int width, boolean signed)) {
      long value = evaluate(of, fields, address, next);
      return signed ? Type.signExtend(value, of.width()) & Type.mask(width) : value;
    } else if (formula instanceof Expr.Address at) {
      return (at.next() ? next : address) & Type.mask(at.width());
    } else if (formula instanceof Expr.Concat(var high, var low, _)) {
      return evaluate(high, fields, address, next) << low.width()
          | evaluate(low, fields, address, next);
    } else if (formula instanceof Expr.Unary(var op, var of, int width)) {
      return op.apply(evaluate(of, fields, address, next), width);
    } else if (formula instanceof Expr.Select(var condition, var then, var otherwise, _)) {
      boolean holds = evaluate(condition, fields, address, next) != 0;
      return evaluate(holds ? then : otherwise, fields, address, next);
    }
    throw new IllegalArgumentException("a formula reads no state");
  }

  /**
   * What {@code result} is after a block, as one expression.
   *
   * @return null if the block does more than set locals, or the expression passes {@code limit}
   */
  public static @Nullable Expr after(List<Stmt> block, Expr result, int limit) {
    var values = new HashMap<Expr, Expr>();
    return run(block, values, limit) ? within(result, values, limit) : null;
  }

  private static @Nullable Expr within(Expr expr, Map<Expr, Expr> values, int limit) {
    Expr value =
        substitute(
            expr, leaf -> leaf instanceof Expr.Local ? values.getOrDefault(leaf, leaf) : leaf);
    return size(value, limit) > limit ? null : value;
  }

  private static boolean run(List<Stmt> block, Map<Expr, Expr> values, int limit) {
    for (Stmt stmt : block) {
      Expr input = stmt.inputs().isEmpty() ? null : within(stmt.inputs().getFirst(), values, limit);
      if (input != null && stmt instanceof Stmt.Set set) {
        values.put(set.local(), input);
      } else if (input != null && stmt instanceof Stmt.If branch) {
        var taken = new HashMap<>(values);
        if (!run(branch.then(), taken, limit) || !run(branch.otherwise(), values, limit)) {
          return false;
        }
        taken.forEach(
            (local, value) ->
                values.merge(
                    local,
                    value,
                    (old, _) -> old == value ? old : Exprs.select(input, value, old)));
      } else {
        return false;
      }
    }
    return true;
  }
}
