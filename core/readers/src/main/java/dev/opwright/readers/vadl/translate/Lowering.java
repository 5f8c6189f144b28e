package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.state.Register;
import dev.opwright.readers.syntax.Statement;
import dev.opwright.readers.syntax.Term;
import dev.opwright.readers.vadl.typing.Effect;
import dev.opwright.readers.vadl.typing.Findings;
import dev.opwright.readers.vadl.typing.Graph;
import dev.opwright.readers.vadl.typing.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Writes effects as statements in which every read comes before every write. */
final class Lowering {
  private static final int MAX_LOCALS = 10_000;

  private final Graph graph;
  private final Span span;
  private final UnaryOperator<Expr> fields;
  private final List<Term> holes;

  /** {@code fields} gives each field as a formula whose own fields stand for the {@code holes}. */
  Lowering(Graph graph, Span span, UnaryOperator<Expr> fields, List<Term> holes) {
    this.graph = graph;
    this.span = span;
    this.fields = fields;
    this.holes = holes;
  }

  static Lowering withoutFields(Graph graph, Span span) {
    return new Lowering(graph, span, same -> same, List.of());
  }

  /** A value as one tree. */
  static Expr formula(Graph graph, Expr value, Span span) {
    Expr formula = graph.inline(value);
    if (formula != null) {
      return formula;
    }
    throw graph.readsState(value)
        ? Findings.unsupported(
            span, "reading registers or memory here", "use fields and constants only")
        : IsaCode.TOO_COMPLEX.refusal(
            span, "written out, this formula is too large", "simplify it");
  }

  Statement.Block behaviour(List<Effect> effects) {
    // A device or a fault sees a load, even if its value goes to a register that is always zero.
    List<Expr> loads =
        graph.needed(values(effects)).stream()
            .filter(
                it ->
                    graph.node(it) instanceof Graph.Reading(var part, _) && part.store().isMemory())
            .map(Expr.class::cast)
            .toList();
    var known = new HashSet<Expr.Local>();
    var statements = new ArrayList<Statement>();
    define(loads, known, statements);
    statements.addAll(block(effects, known, true).statements());
    return new Statement.Block(span, statements);
  }

  /** {@code last} says that nothing follows it, so that its reads can wait until it is entered. */
  private Statement.Block block(List<Effect> all, Set<Expr.Local> known, boolean last) {
    int stop = all.indexOf(new Effect.Stop());
    List<Effect> effects = stop < 0 ? all : all.subList(0, last ? stop : stop + 1);
    boolean onlyBranches = last && effects.size() == 1 && effects.getFirst() instanceof Effect.When;
    var statements = new ArrayList<Statement>();
    if (last) {
      define(
          onlyBranches ? List.of(((Effect.When) effects.getFirst()).condition()) : values(effects),
          known,
          statements);
    }
    for (Effect effect : effects) {
      statements.add(
          switch (effect) {
            case Effect.Write it ->
                new Statement.Assign(place(it.target(), it.span()), null, term(it.value()), false);
            case Effect.Stop _ -> new Statement.Plain(Stmt.Control.STOP);
            case Effect.When it ->
                new Statement.If(
                    term(it.condition()),
                    block(it.then(), onlyBranches ? new HashSet<>(known) : known, onlyBranches),
                    block(it.otherwise(), known, onlyBranches));
          });
    }
    return new Statement.Block(span, statements);
  }

  /** All that some effects compute. */
  static List<Expr> values(List<Effect> effects) {
    var values = new ArrayList<Expr>();
    var pending = new ArrayDeque<>(effects);
    while (pending.poll() instanceof Effect effect) {
      if (effect instanceof Effect.Write(_, var target, Expr value)) {
        values.add(value);
        Optional.ofNullable(target.index()).ifPresent(values::add);
      } else if (effect instanceof Effect.When(_, Expr condition, var then, var otherwise)) {
        values.add(condition);
        pending.addAll(then);
        pending.addAll(otherwise);
      }
    }
    return values;
  }

  private void define(List<Expr> values, Set<Expr.Local> known, List<Statement> into) {
    for (Expr.Local local : graph.needed(values)) {
      if (known.add(local)) {
        into.add(new Statement.Let(nameOf(local), null, definition(local), false));
      }
    }
    if (known.size() > MAX_LOCALS) {
      throw IsaCode.TOO_COMPLEX.refusal(
          span, "written out, this behaviour holds over " + MAX_LOCALS + " values", "simplify it");
    }
  }

  private Term definition(Expr.Local local) {
    return switch (graph.node(local)) {
      case Graph.Computation(Expr formula) -> term(formula);
      case Graph.Reading(var part, Expr guard) when Exprs.is(guard, 1) -> place(part, span);
      case Graph.Reading(var part, Expr guard) ->
          new Term.Conditional(
              span, term(guard), place(part, span), term(Exprs.constant(part.width(), 0)));
    };
  }

  /** No description can spell this name. */
  private Term.Name nameOf(Expr.Local local) {
    return new Term.Name(span, "%" + local.id());
  }

  Term place(Store.Part part, Span at) {
    Term place = new Term.Name(at, part.store().declaredName());
    if (part.index() instanceof Expr index) {
      place =
          new Term.Index(
              at,
              place,
              term(index),
              part.store().isMemory() ? Output.unsigned(at, part.whole()) : null);
    }
    Register.Limb limb = part.store().limb();
    if (part.width() == part.whole() && limb == null) {
      return place;
    }
    int low = part.low() + (limb == null ? 0 : limb.index() * Limbs.BITS);
    var range =
        new Term.Range(at, Output.number(at, low + part.width() - 1), Output.number(at, low));
    return new Term.Index(at, place, range, null);
  }

  private Term term(Expr value) {
    var inputs = new ArrayList<>(holes);
    Expr formula =
        Formulas.substitute(
            value,
            leaf -> {
              if (!(leaf instanceof Expr.Local local)) {
                return fields.apply(leaf);
              }
              inputs.add(nameOf(local));
              return new Expr.Field(inputs.size() - 1, local.width());
            });
    return new Term.Computed(span, formula, Type.unsigned(value.width()), inputs);
  }
}
