package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.ieee.Flags;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.parse.Ex;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects what one behaviour does, and knows under which condition the present code runs. */
public final class EffectTrace {
  private final Graph graph;
  private final Map<Expr, Val.Bank> indexed = new LinkedHashMap<>();
  private final Set<Ex.Name> accessed = new LinkedHashSet<>();
  private List<Effect> effects = new ArrayList<>();
  private @Nullable Runnable stateless;

  /** Whether the enclosing branches are taken. */
  private Wide taken;

  /** Whether an exception has ended the instruction by now. */
  private Wide stopped;

  /** Whether a float operation has run by now, and the flags that those have raised. */
  private Wide computed;

  private Wide signalled;

  EffectTrace(Graph graph) {
    this.computed = Wide.of(graph, Exprs.FALSE);
    this.signalled = computed.resize(Flags.WIDTH, false);
    this.graph = graph;
    this.taken = Wide.of(graph, Exprs.TRUE);
    this.stopped = Wide.of(graph, Exprs.FALSE);
  }

  public List<Effect> effects() {
    return effects;
  }

  /** The values that choose a register, each with its file. */
  public Map<Expr, Val.Bank> indexed() {
    return indexed;
  }

  /** The access functions that are used, by the names in their definitions. */
  public Set<Ex.Name> accessed() {
    return accessed;
  }

  /** From now on the state reads as zero, and {@code onRead} is told of each read. */
  public void withoutState(Runnable onRead) {
    stateless = onRead;
  }

  Wide read(Store.Part part) {
    if (stateless != null) {
      stateless.run();
      return Wide.of(graph, Exprs.constant(part.width(), 0));
    }
    Expr guard = part.store().isMemory() ? taken.and(stopped.not()).expr() : Exprs.TRUE;
    return Wide.of(graph, graph.add(new Graph.Reading(part, guard), part.width()));
  }

  void write(Span span, Store.Part target, Expr value) {
    graph.spend(effects.size() / 16);
    for (Effect earlier : effects) {
      if (earlier instanceof Effect.Write other
          && target.store().kind() != Store.Kind.HIDDEN_REGISTER
          && !(other.target().equals(target) && other.value().equals(value))
          && other.target().overlaps(target)) {
        throw Findings.twice(
            span,
            "an instruction writes this part of `" + target.store().name() + "`",
            other.span());
      }
    }
    effects.add(new Effect.Write(span, target, value));
  }

  /** Works out a value that is needed only if a condition holds. */
  <T> T assuming(Wide condition, Supplier<T> work) {
    Wide outer = taken;
    taken = taken.and(condition);
    try {
      return work.get();
    } finally {
      taken = outer;
    }
  }

  /** With a constant condition, the other branch is not even checked. */
  void branch(Span span, Wide condition, Runnable then, Runnable otherwise) {
    if (condition.expr() instanceof Expr.Const known) {
      effects.addAll(nested(condition.like(1), known.value() != 0 ? then : otherwise));
      return;
    }
    List<Effect> first = nested(condition, then);
    List<Effect> second = nested(condition.not(), otherwise);
    if (!first.isEmpty() || !second.isEmpty()) {
      effects.add(new Effect.When(span, condition.expr(), first, second));
    }
  }

  void signal(Wide flags) {
    Wide runs = taken.and(stopped.not());
    computed = computed.or(runs);
    signalled = signalled.or(runs.select(flags, flags.like(0)));
  }

  /** Adds effects for when a float operation has run. They come first, so that others win. */
  void onSignals(Consumer<Wide> work) {
    if (!Exprs.is(computed.expr(), 0)) {
      List<Effect> own = effects;
      effects = new ArrayList<>();
      branch(graph.place(), computed, () -> work.accept(signalled), () -> {});
      own.addAll(0, effects);
      effects = own;
    }
  }

  void raise(Runnable handler) {
    effects.addAll(nested(taken.like(1), handler));
    effects.add(new Effect.Stop());
    stopped = stopped.or(taken);
  }

  private List<Effect> nested(Wide condition, Runnable work) {
    List<Effect> outer = effects;
    effects = new ArrayList<>();
    try {

      return assuming(
          condition,
          () -> {
            work.run();
            return effects;
          });
    } finally {
      effects = outer;
    }
  }
}
