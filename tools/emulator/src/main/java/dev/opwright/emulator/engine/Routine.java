package dev.opwright.emulator.engine;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Runs a form. As a handler it evaluates, until it has run enough to be worth generating. */
public final class Routine extends Handler {
  /** Shared by the machines of a processor. */
  private static final Map<Form, Routine> BY_FORM = new WeakHashMap<>();

  private final Behaviour declared;
  private final Behaviour behaviour;
  private final boolean touchesCounters;
  private final boolean touchesMemory;
  private volatile @Nullable Handler generated;
  private int runs;

  private Routine(Behaviour own, Core core) {
    var body = new StepBody(own, core);
    declared = own;
    behaviour = body.behaviour;
    touchesCounters = body.touchesCounters();
    touchesMemory = body.touchesMemory();
  }

  /** Null if the description does not say what the form does. */
  static @Nullable Routine of(Form form, Core core) {
    Behaviour own = form.behaviour();
    if (own == null) {
      return null;
    }
    synchronized (BY_FORM) {
      return BY_FORM.computeIfAbsent(form, _ -> new Routine(own, core));
    }
  }

  /** The routine for bytes that do not decode. */
  static Routine illegal(Core core) {
    return new Routine(new Behaviour(List.of(new Stmt.Trap("illegal")), 0), core);
  }

  /** The bit of {@link Core#attention} that a statement sets. */
  public static int attentionFor(Stmt.Control control) {
    return switch (control) {
      case SKIP -> Core.SKIP;
      case WAIT -> Core.WAIT;
      case PREFIX -> Core.PREFIX;
      case HOLD_INTERRUPTS -> Core.HOLD;
      case STOP -> 0;
    };
  }

  public boolean touchesMemory() {
    return touchesMemory;
  }

  public Behaviour behaviour() {
    return behaviour;
  }

  /** The cycles of an instruction that does nothing but jump to itself; 0 for any other. */
  public long loopCycles(Op op) {
    return behaviour.body().size() == 2
            && behaviour.body().getFirst() instanceof Stmt.Cycles(Expr.Const cycles)
            && behaviour.body().getLast() instanceof Stmt.Jump(Expr target, boolean delayed)
            && !delayed
            && !Formulas.contains(target, Expr.Read.class::isInstance)
            && Formulas.evaluate(target, op.fields, op.address, op.next) == op.address
        ? cycles.value()
        : 0;
  }

  public long evaluate(Core core, Op op, Execution.@Nullable Listener writes) {
    core.checkpoint();
    var execution = new Execution(core, op.fields, op.address, op.next, writes);
    if (core.protection != null && core.protection.isActive()) {
      execution.protection = core.protection;
    }
    execution.runFor(declared, behaviour, 0);
    return execution.target();
  }

  @Override
  public long run(Core core, Op op) {
    if (generated == null && runs++ >= core.warm) {
      generated = core.generator.generate(behaviour, core);
      runs = Integer.MIN_VALUE;
    }
    Handler handler = generated;
    if (handler == null) {
      return evaluate(core, op, null);
    }
    if (touchesCounters || core.isUndoable()) {
      core.checkpoint();
      core.updateCounters();
    } else {
      op.handler = handler;
    }
    return handler.run(core, op);
  }
}
