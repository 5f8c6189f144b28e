package dev.opwright.emulator.engine;

import dev.opwright.emulator.Tracer;
import dev.opwright.emulator.jvm.HandlerEmitter;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * All that a step does for one form: the step hook, the form's behaviour, and its cycle if it names
 * none. As a handler it evaluates that, until it has been used enough to be worth generating.
 */
public final class Routine extends Handler {
  /** Shared by the machines of a processor. */
  private static final Map<Form, Routine> BY_FORM = new WeakHashMap<>();

  private final Behaviour behaviour;
  private volatile @Nullable Handler generated;
  private int runs;

  private Routine(Behaviour own, Description description) {
    var body = new ArrayList<Stmt>();
    Behaviour hook = description.events().hooks().get("step");
    if (hook != null) {
      body.addAll(hook.body());
    }
    body.addAll(own.body());
    if (Stmt.all(body).stream().noneMatch(Stmt.Cycles.class::isInstance)) {
      body.addFirst(new Stmt.Cycles(Exprs.TRUE));
    }
    behaviour =
        new Behaviour(List.copyOf(body), Math.max(own.locals(), hook == null ? 0 : hook.locals()));
  }

  /** Null if the description does not say what the form does. */
  static @Nullable Routine of(Form form, Description description) {
    Behaviour own = form.behaviour();
    if (own == null) {
      return null;
    }
    synchronized (BY_FORM) {
      return BY_FORM.computeIfAbsent(form, _ -> new Routine(own, description));
    }
  }

  /** The routine for bytes that do not decode. */
  static Routine illegal(Description description) {
    return new Routine(new Behaviour(List.of(new Stmt.Trap("illegal")), 0), description);
  }

  /** The bit of {@link Core#attention} that a statement sets. */
  public static int attentionFor(Stmt.Control control) {
    return switch (control) {
      case SKIP -> Core.SKIP;
      case WAIT -> Core.WAIT;
      case PREFIX -> Core.PREFIX;
      case STOP -> 0;
    };
  }

  public Behaviour behaviour() {
    return behaviour;
  }

  long evaluate(Core core, Op op, @Nullable Tracer tracer) {
    var evaluator = new Evaluator(core, op.fields, op.address, op.next, tracer);
    evaluator.run(behaviour, 0);
    return evaluator.target();
  }

  @Override
  public long run(Core core, Op op) {
    if (generated == null && runs++ >= core.warm) {
      generated = HandlerEmitter.generate(behaviour, core);
      runs = Integer.MIN_VALUE;
    }
    Handler handler = generated;
    if (handler == null) {
      return evaluate(core, op, null);
    }
    op.handler = handler;
    return handler.run(core, op);
  }
}
