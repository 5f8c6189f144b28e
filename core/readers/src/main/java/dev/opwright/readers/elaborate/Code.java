package dev.opwright.readers.elaborate;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements of one behaviour, as they are produced. */
final class Code {
  private List<Stmt> block = new ArrayList<>();

  /** Local 0 is kept for the value of a place. */
  private int locals = 1;

  /** Set only in the formulas of an alias. */
  @Nullable ExactArithmetic exact;

  void emit(Stmt stmt) {
    block.add(stmt);
  }

  Expr.Local local(int width) {
    return new Expr.Local(locals++, width);
  }

  /** The value as it is now, in a form that is cheap to repeat. */
  Expr keep(Expr value) {
    return value.children().isEmpty() ? value : copy(value);
  }

  Expr copy(Expr value) {
    if (value instanceof Expr.Const) {
      return value;
    }
    Expr.Local local = local(value.width());
    emit(new Stmt.Set(local, value));
    return local;
  }

  /** What {@code work} emits, set aside. */
  List<Stmt> nested(Runnable work) {
    List<Stmt> outer = block;
    var inner = new ArrayList<Stmt>();
    block = inner;
    try {
      work.run();
    } finally {
      block = outer;
    }
    return inner;
  }

  List<Stmt> statements() {
    return List.copyOf(block);
  }

  int locals() {
    return locals;
  }
}
