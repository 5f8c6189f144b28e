package dev.opwright.isa.behaviour;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Queries on expressions, and the evaluation of formulas: those that read no state. */
public final class Formulas {
  private Formulas() {}

  /** Replaces the leaves for which {@code replacement} gives another, and folds the result. */
  public static Expr substitute(Expr expr, UnaryOperator<Expr> replacement) {
    return expr.children().isEmpty()
        ? replacement.apply(expr)
        : mapChildren(expr, child -> substitute(child, replacement));
  }

  /** The same operation on changed children, folded; the same object if none has changed. */
  public static Expr mapChildren(Expr expr, UnaryOperator<Expr> change) {
    List<Expr> children = expr.children();
    var changed = new ArrayList<Expr>(children.size());
    boolean same = true;
    for (Expr child : children) {
      Expr result = change.apply(child);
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
    return Evaluator.value(formula, fields, address, next, null);
  }

  /** Evaluates {@code result} of field 0, after some steps that each set a local of their own. */
  public static LongUnaryOperator evaluator(List<Stmt.Set> steps, Expr result) {
    var slots = new HashMap<Expr, Expr>();
    var formulas = new ArrayList<Expr>();
    for (Stmt.Set step : steps) {
      formulas.add(substitute(step.value(), it -> slots.getOrDefault(it, it)));
      slots.put(step.local(), new Expr.Field(formulas.size(), step.local().width()));
    }
    Expr last = substitute(result, it -> slots.getOrDefault(it, it));
    long[] values = new long[steps.size() + 1];
    return field -> {
      values[0] = field;
      for (int at = 0; at < formulas.size(); at++) {
        values[at + 1] = evaluate(formulas.get(at), values, 0, 0);
      }
      return evaluate(last, values, 0, 0);
    };
  }

  /**
   * What {@code result} is after a block, as one expression.
   *
   * @return null if the block does more than set locals, or the expression passes {@code limit}
   */
  public static @Nullable Expr after(List<Stmt> block, Expr result, int limit) {
    for (Stmt stmt : Stmt.all(block)) {
      if (!(stmt instanceof Stmt.Set || stmt instanceof Stmt.If)) {
        return null;
      }
    }
    try {
      return Objects.requireNonNull(new SymbolicExecutor(limit).run(block).normal()).value(result);
    } catch (SymbolicExecutor.TooLarge _) {
      return null;
    }
  }
}
