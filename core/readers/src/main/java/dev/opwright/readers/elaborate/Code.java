package dev.opwright.readers.elaborate;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Stmt;
import java.math.BigInteger;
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

  private final WideLowering lowering = new WideLowering(this::keep);

  void emit(Stmt stmt) {
    if (stmt instanceof Stmt.Set(var local, var value) && WideLowering.isWide(local)) {
      List<Expr> values = lowering.limbs(value).limbs();
      List<Expr.Local> limbs = WideLowering.locals(local);
      for (int at = 0; at < limbs.size(); at++) {
        block.add(new Stmt.Set(limbs.get(at), values.get(at)));
      }
    } else {
      boolean needed = false;
      for (Expr input : stmt.inputs()) {
        needed |= WideLowering.isNeeded(input);
      }
      Stmt lowered = needed ? stmt.mapInputs(this::narrow) : stmt;
      block.add(lowered);
    }
  }

  /** The same value of at most 64 bits, with no wider part. */
  Expr narrow(Expr value) {
    return lowering.narrow(value);
  }

  Expr.Local local(int width) {
    locals += Limbs.count(width);
    return new Expr.Local(locals - Limbs.count(width), width);
  }

  /** The value as it is now, in a form that is cheap to repeat. */
  Expr keep(Expr value) {
    return value.children().isEmpty() ? value : copy(value);
  }

  Expr copy(Expr value) {
    if (value instanceof Expr.Const) {
      return value;
    } else if (WideLowering.isWide(value)
        && WideLowering.constant(value, false) instanceof BigInteger known) {
      return Exprs.number(value.width(), known);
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
