package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.parse.Stat;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs statements on unknown values, leaving their effects in the trace. */
public final class StatementRunner {
  private final Typer typer;
  private final Evaluator evaluator;
  private final Map<Store, Reservation> reservations = new HashMap<>();

  /** Whether a load has reserved cells of a memory, and where. */
  private record Reservation(Store.Part held, Store.Part address) {}

  StatementRunner(Typer typer) {
    this.typer = typer;
    this.evaluator = typer.evaluator;
  }

  public void run(Stat statement, Frame frame) {
    typer.budget.nested(
        statement.span(),
        () -> {
          dispatch(statement, frame, typer.trace());
          return frame;
        });
  }

  private void dispatch(Stat statement, Frame frame, EffectTrace trace) {
    switch (statement) {
      case Stat.Block it -> it.statements().forEach(inner -> run(inner, frame));
      case Stat.Let it -> run(it.body(), evaluator.bind(it.names(), it.value(), frame));
      case Stat.If it ->
          trace.branch(
              it.span(),
              evaluator.condition(it.condition(), frame),
              () -> run(it.then(), frame),
              () -> run(it.otherwise(), frame));
      case Stat.Match it -> {
        List<Wide> tests = evaluator.tests(it.subject(), it.arms(), it.span(), frame);
        cases(it, tests, 0, tests.size() + 1, frame);
      }
      case Stat.Forall it -> forall(it.indices(), it.body(), frame);
      case Stat.Assign it -> assign(it, frame);
      case Stat.Raise it -> trace.raise(() -> run(it.body(), frame));
      case Stat.Invoke it -> invoke(it.call(), frame);
      case Stat.Lock it -> {
        // With one core, every instruction is atomic.
        evaluator.evaluate(it.place(), frame);
        run(it.body(), frame);
      }
      case Stat.Emit it ->
          throw IsaCode.MISUSE.refusal(
              it.span(), "only a pseudo-instruction names instructions", "write its effect");
    }
  }

  /** Runs the first that matches of some cases, halving them so that a long list nests little. */
  private void cases(Stat.Match match, List<Wide> tests, int first, int end, Frame frame) {
    if (end - first == 1) {
      run(match.arms().get(first).result(), frame);
      return;
    }
    int middle = (first + end) / 2;
    typer
        .trace()
        .branch(
            match.span(),
            tests.subList(first, middle).stream().reduce(Wide::or).orElseThrow(),
            () -> cases(match, tests, first, middle, frame),
            () -> cases(match, tests, middle, end, frame));
  }

  private void forall(List<Ex.Index> indices, Stat body, Frame frame) {
    var inner = new Stat.Forall(body.span(), indices.subList(1, indices.size()), body);
    for (Frame round : evaluator.rounds(indices.getFirst(), false, frame)) {
      run(indices.size() == 1 ? body : inner, round);
    }
  }

  private void assign(Stat.Assign assign, Frame frame) {
    Span span = assign.target().span();
    Val target = evaluator.evaluate(assign.target(), frame);
    if (!((target instanceof Val.Bank bank ? typer.state.whole(bank, span) : target)
        instanceof Val.Located place)) {
      throw IsaCode.MISUSE.refusal(
          span, "this cannot be assigned", "assign to a register or to memory");
    }
    Wide value =
        typer.casts.bits(
            evaluator.value(assign.value(), frame), place.type(), assign.value().span());
    place.location().writer().write(typer.trace(), span, 0, value);
    if (place.location().part() instanceof Store.Part part
        && reservations.containsKey(part.store())) {
      typer.trace().write(span, reservations.get(part.store()).held, Exprs.FALSE);
    }
  }

  private void invoke(Ex call, Frame frame) {
    Ex callee = call instanceof Ex.Apply it ? it.callee() : call;
    if (!(callee instanceof Ex.Name name
        && frame.home.find(name.path()) instanceof Symbol symbol
        && symbol.def instanceof Def.Handler)) {
      evaluator.evaluate(callee, frame);
      throw IsaCode.MISUSE.refusal(
          call.span(), "this is no statement", "assign to it with :=, or raise an exception");
    }
    handle(
        symbol,
        call instanceof Ex.Apply it ? evaluator.arguments(it, frame) : List.of(),
        call.span());
  }

  /** Writes out an exception's code. */
  public void handle(Symbol symbol, List<Val> arguments, Span span) {
    var handler = (Def.Handler) symbol.def;
    Frame inside = evaluator.parameters(symbol, handler.parameters(), arguments, span);
    evaluator.once(
        symbol,
        span,
        () -> {
          run(handler.body(), inside);
          return inside;
        });
  }

  /** How many memories have a reservation. What was run before it grew must be run again. */
  public int reservations() {
    return reservations.size();
  }

  /** {@code loadExclusive} or {@code isExclusive}. Any store to the memory ends a reservation. */
  Val exclusive(Val.Located cells, Store.Part part, Ex.Name member) {
    Expr address = Objects.requireNonNull(part.index());
    Reservation own =
        reservations.computeIfAbsent(
            part.store(),
            memory ->
                new Reservation(
                    hidden(memory.name() + "_reserved", 1, member.span()),
                    hidden(memory.name() + "_reservation", address.width(), member.span())));
    EffectTrace trace = typer.trace();
    if (member.text().equals("isExclusive")) {
      return Arithmetic.truth(
          trace.read(own.held).and(trace.read(own.address).equal(Wide.of(typer.graph, address))));
    }
    trace.write(member.span(), own.held, Exprs.TRUE);
    trace.write(member.span(), own.address, address);
    return typer.casts.read(cells, member.span());
  }

  private Store.Part hidden(String name, int width, Span span) {
    var store = new Store(name, Store.Kind.HIDDEN_REGISTER, width, 0, Map.of());
    typer.state.stores().put(store, span);
    return Store.Part.all(store, null, width);
  }
}
