package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.Val.Vec;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions to formulas. Functions are written out where they are called. */
public final class Evaluator {
  private final Typer typer;
  private final Casts casts;
  private final Arithmetic arithmetic;
  private final BuiltinFunctions builtins;
  private final Selection selection;
  private final StringFunctions strings;
  private final Set<Symbol> active = new HashSet<>();
  private @Nullable Expr relativeTo;

  Evaluator(Typer typer) {
    this.typer = typer;
    this.casts = typer.casts;
    this.arithmetic = new Arithmetic(casts);
    this.builtins = new BuiltinFunctions(arithmetic);
    this.selection = new Selection(typer);
    this.strings = new StringFunctions(typer.findings);
  }

  /** Sets the address that a relative relocation subtracts. */
  public void relocateAt(Expr address) {
    relativeTo = address;
  }

  /** Evaluates and reads. */
  public Val value(Ex term, Frame frame) {
    return casts.read(evaluate(term, frame), term.span());
  }

  public Wide condition(Ex term, Frame frame) {
    return casts.condition(value(term, frame), term.span());
  }

  public Val evaluate(Ex term, Frame frame) {
    typer.graph.at(term.span());
    return typer.budget.nested(term.span(), () -> dispatch(term, frame));
  }

  private Val dispatch(Ex term, Frame frame) {
    Span span = term.span();
    return switch (term) {
      case Ex.Numeral it -> new Val.Whole(it.value(), it.digitBits());
      case Ex.Quoted it -> new Val.Text(new SymbolicString.Literal(it.text()));
      case Ex.Name name -> name(name, frame);
      case Ex.Unary it -> arithmetic.unary(it.operator(), value(it.of(), frame), span);
      case Ex.Binary it ->
          arithmetic.binary(it.operator(), value(it.left(), frame), value(it.right(), frame), span);
      case Ex.Cast it ->
          casts.cast(value(it.of(), frame), typer.type(it.type(), frame), it.of().span());
      case Ex.Apply it -> apply(it, frame);
      case Ex.Member it -> selection.member(evaluate(it.of(), frame), it);
      case Ex.Tuple it -> tuple(it, frame);
      case Ex.Let it -> evaluate(it.body(), bind(it.names(), it.value(), frame));
      case Ex.If it ->
          choose(
              List.of(condition(it.condition(), frame)),
              List.of(it.then(), it.otherwise()),
              span,
              frame);
      case Ex.Match it -> {
        List<Wide> tests = tests(it.subject(), it.arms(), span, frame);
        yield choose(
            tests,
            it.arms().stream().limit(tests.size() + 1).map(Ex.Arm::result).toList(),
            span,
            frame);
      }
      case Ex.Forall it -> forall(it, it.indices(), frame);
      case Ex.Range _ ->
          throw IsaCode.MISUSE.refusal(span, "a range only selects bits", "give one value");
    };
  }

  /** Null if nothing has the name. */
  @Nullable Val lookUp(Ex.Name name, Frame frame) {
    List<String> path = name.path();
    Val local = path.size() == 1 ? frame.find(path.getFirst()) : null;
    if (local != null) {
      return local instanceof Val.Lazy(var value) ? value.get() : local;
    }
    if (frame.home.find(path) instanceof Symbol symbol) {
      return typer.valueOf(symbol, name.span());
    }
    Symbol holder = path.size() > 1 ? frame.home.find(path.subList(0, path.size() - 1)) : null;
    return holder != null && typer.valueOf(holder, name.span()) instanceof Val.Members(var members)
        ? Selection.among(members, name)
        : null;
  }

  private Val name(Ex.Name name, Frame frame) {
    if (name.text().equals("true") || name.text().equals("false")) {
      return casts.constant(
          name.text().equals("true") ? BigInteger.ONE : BigInteger.ZERO, DataType.BOOL);
    }
    return switch (lookUp(name, frame)) {
      case null -> throw frame.home.unknown(name, "name", frame.names());
      case Val.Declared(Symbol symbol) when symbol.def instanceof Def.Formula ->
          call(symbol, List.of(), name.span());
      case Val other -> other;
    };
  }

  private Val apply(Ex.Apply term, Frame frame) {
    if (!(term.callee() instanceof Ex.Name name)) {
      return selection.apply(evaluate(term.callee(), frame), term, frame);
    }
    boolean builtin = name.path().size() == 2 && name.path().getFirst().equals("VADL");
    if (builtin && FloatFunctions.has(name.path().getLast())) {
      return typer.floats.call(name.path().getLast(), term, frame);
    } else if (builtin && name.path().getLast().equals("cycles")) {
      BuiltinFunctions.checkCount(0, term.arguments().size(), term.span());
      return new Val.Vec(
          typer.trace().read(Store.Part.all(Store.CYCLE_COUNT, null, Long.SIZE)),
          DataType.of(DataType.Kind.UNSIGNED, Long.SIZE));
    }
    Val callee = builtin ? null : lookUp(name, frame);
    if (callee instanceof Val.Declared(Symbol symbol)
        && symbol.def instanceof Def.Formula function) {
      return function.parameters().isEmpty() && !term.arguments().isEmpty()
          ? selection.apply(call(symbol, List.of(), name.span()), term, frame)
          : call(symbol, arguments(term, frame), term.span());
    }
    if (callee != null) {
      return selection.apply(callee, term, frame);
    }
    Val result =
        builtins.call(
            builtin ? name.path().getLast() : name.text(), arguments(term, frame), term.span());
    if (result == null) {
      List<String> known = frame.names();
      BuiltinFunctions.names().forEach(it -> known.add(builtin ? "VADL::" + it : it));
      throw frame.home.unknown(name, builtin ? "built-in function" : "name", known);
    }
    return result;
  }

  List<Val> arguments(Ex.Apply call, Frame frame) {
    var values = new ArrayList<Val>();
    call.arguments().forEach(argument -> values.add(value(argument, frame)));
    return values;
  }

  /** Writes out a function or a relocation. */
  public Val call(Symbol symbol, List<Val> arguments, Span span) {
    var function = (Def.Formula) symbol.def;
    Frame frame = parameters(symbol, function.parameters(), arguments, span);
    if (function.relocation()
        && symbol.has("relative")
        && relativeTo != null
        && arguments.size() == 1) {
      String name = function.parameters().getFirst().name().text();
      Vec target = casts.vector(Objects.requireNonNull(frame.find(name)), span);
      Wide here = Wide.of(typer.graph, relativeTo).resize(target.type().width(), false);
      frame = frame.with(name, new Vec(target.bits().subtract(here), target.type()));
    }
    if (function.relocation() && symbol.has("global offset")) {
      throw new NeedsOffsetTable();
    }
    Frame inside = frame;
    DataType type = typer.type(function.result(), Frame.of(symbol.home));
    Supplier<Val> body =
        () ->
            once(
                symbol,
                span,
                () -> casts.fit(value(function.body(), inside), type, function.body().span()));
    return type.kind() == DataType.Kind.STRING
        ? strings.call(symbol, arguments, span, body)
        : body.get();
  }

  /** Ends work on something that needs a linker's global offset table. */
  public static final class NeedsOffsetTable extends RuntimeException {
    NeedsOffsetTable() {
      super(null, null, false, false);
    }
  }

  <T> T once(Symbol symbol, Span span, Supplier<T> work) {
    if (!active.add(symbol)) {
      throw IsaCode.RECURSION.refusal(
          span,
          "`" + symbol.name() + "` calls itself",
          "VADL has no recursion; write the steps out");
    }
    try {
      return work.get();
    } finally {
      active.remove(symbol);
    }
  }

  /** The frame in which a definition's parameters have some values. */
  public Frame parameters(
      Symbol symbol, List<Def.Parameter> parameters, List<Val> values, Span span) {
    BuiltinFunctions.checkCount(parameters.size(), values.size(), span);
    Frame frame = Frame.of(symbol.home);
    for (int at = 0; at < values.size(); at++) {
      DataType type = typer.type(parameters.get(at).type(), Frame.of(symbol.home));
      frame = frame.with(parameters.get(at).name().text(), casts.fit(values.get(at), type, span));
    }
    return frame;
  }

  /** The frame within a {@code let}. */
  public Frame bind(List<Ex.Name> names, Ex term, Frame frame) {
    Val value = value(term, frame);
    List<Val> parts =
        names.size() == 1
            ? List.of(value instanceof Val.Items ? casts.vector(value, term.span()) : value)
            : value instanceof Val.WithStatus(var result, var status)
                ? List.of(result, status)
                : value instanceof Val.Items(var items) ? items : List.of(value);
    if (parts.size() != names.size()) {
      throw IsaCode.MISUSE.refusal(
          term.span(),
          "this does not give " + names.size() + " values",
          "call a function with a status, such as VADL::adds");
    }
    Frame inner = frame;
    for (int at = 0; at < parts.size(); at++) {
      inner = inner.with(names.get(at).text(), parts.get(at));
    }
    return inner;
  }

  private Val tuple(Ex.Tuple term, Frame frame) {
    var items = new ArrayList<Val>();
    term.items().forEach(item -> items.add(value(item, frame)));
    if (items.stream().noneMatch(Val.Text.class::isInstance)) {
      return new Val.Items(items);
    }
    var parts = new ArrayList<SymbolicString>();
    items.forEach(item -> parts.add(casts.phrase(item, term.items().get(parts.size()).span())));
    return new Val.Text(SymbolicString.sequence(parts, term.span()));
  }

  /** For each case before the default, whether it matches. */
  <T> List<Wide> tests(Ex subject, List<Ex.Arm<T>> arms, Span span, Frame frame) {
    Val value = value(subject, frame);
    var tests = new ArrayList<Wide>();
    for (Ex.Arm<T> arm : arms) {
      if (arm.candidates().isEmpty()) {
        return tests;
      }
      Wide any = Wide.of(typer.graph, Exprs.FALSE);
      for (Ex candidate : arm.candidates()) {
        Val same = arithmetic.binary("=", value, value(candidate, frame), candidate.span());
        any = any.or(casts.condition(same, span));
      }
      tests.add(any);
    }
    throw IsaCode.MISSING.refusal(span, "this `match` has no default", "end it with `_ => ...`");
  }

  /** The first result whose test holds; there is one more result than there are tests. */
  private Val choose(List<Wide> tests, List<Ex> results, Span span, Frame frame) {
    var conditions = new ArrayList<Wide>();
    var values = new ArrayList<Val>();
    var unreached = new ArrayList<Ex>();
    Wide rest = Wide.of(typer.graph, Exprs.TRUE);
    for (int at = 0; at < results.size(); at++) {
      Ex result = results.get(at);
      Wide test = at < tests.size() ? tests.get(at) : rest.like(1);
      if (Exprs.is(rest.and(test).expr(), 0)) {
        unreached.add(result);
      } else {
        conditions.add(test);
        values.add(typer.trace().assuming(rest.and(test), () -> value(result, frame)));
      }
      rest = rest.and(test.not());
    }
    if (values.getFirst() instanceof Val.Text) {
      var cases = new ArrayList<SymbolicString.Case>();
      values.forEach(
          it ->
              cases.add(
                  new SymbolicString.Case(
                      conditions.get(cases.size()).expr(), casts.phrase(it, span))));
      return cases.size() == 1
          ? values.getFirst()
          : new Val.Text(SymbolicString.choice(cases, span));
    }
    Val typed = values.stream().allMatch(Casts::isUntyped) ? typedAmong(unreached, frame) : null;
    if (values.size() == 1 && typed == null) {
      return values.getFirst();
    }
    typed = typed != null ? typed : values.getFirst();
    for (Val value : values) {
      DataType type = arithmetic.common(typed, value, false, span);
      typed = casts.constant(BigInteger.ZERO, type);
    }
    DataType type = casts.vector(typed, span).type();
    Wide chosen = casts.bits(values.getLast(), type, span);
    for (int at = values.size() - 2; at >= 0; at--) {
      chosen = conditions.get(at).select(casts.bits(values.get(at), type, span), chosen);
    }
    return new Vec(chosen, type);
  }

  /** A side that is never chosen still gives its type to the constants on the others. */
  private @Nullable Val typedAmong(List<Ex> unreached, Frame frame) {
    for (Ex result : unreached) {
      try {
        Val value =
            typer.trace().assuming(Wide.of(typer.graph, Exprs.FALSE), () -> value(result, frame));
        if (value instanceof Vec && !Casts.isUntyped(value)) {
          return value;
        }
      } catch (Refusal _) {
        // It may be unsound for the very reason that it is not chosen, as a division by zero is.
      }
    }
    return null;
  }

  private Val forall(Ex.Forall term, List<Ex.Index> indices, Frame frame) {
    if (indices.isEmpty()) {
      return value(term.body(), frame);
    }
    var values = new ArrayList<Val>();
    String fold = term.fold();
    for (Frame round : rounds(indices.getFirst(), fold == null, frame)) {
      values.add(
          typer.budget.nested(
              term.span(), () -> forall(term, indices.subList(1, indices.size()), round)));
    }
    if (fold != null) {
      return values.stream()
          .reduce((a, b) -> arithmetic.binary(fold, a, b, term.span()))
          .orElseThrow();
    }
    if (values.stream().allMatch(it -> Casts.isUntyped(it) || it instanceof Val.Items)) {
      return new Val.Items(values);
    }
    DataType element = casts.vector(values.getFirst(), term.span()).type();
    return casts.fit(new Val.Items(values), element.times(values.size(), term.span()), term.span());
  }

  /** The frames of a {@code forall}: in written order, or else with the highest index first. */
  List<Frame> rounds(Ex.Index index, boolean highestFirst, Frame frame) {
    Ex.Range range = index.range();
    int first =
        casts.within(value(range.first(), frame), 0, DataType.MAX_WIDTH, "index", range.span());
    int last =
        casts.within(value(range.last(), frame), 0, DataType.MAX_WIDTH, "index", range.span());
    typer.graph.spend(Math.abs(last - first));
    var frames = new ArrayList<Frame>();
    for (int at = Math.max(first, last); at >= Math.min(first, last); at--) {
      Val value = Val.Whole.of(BigInteger.valueOf(at));
      value =
          index.type() == null
              ? value
              : casts.fit(value, typer.type(index.type(), frame), range.span());
      frames.add(frame.with(index.name().text(), value));
    }
    return highestFirst || first > last ? frames : frames.reversed();
  }

  /** One bit or a range of them, within a width. */
  Fields.Run run(Ex term, int width, Frame frame) {
    Ex first = term instanceof Ex.Range range ? range.first() : term;
    Ex last = term instanceof Ex.Range range ? range.last() : term;
    int high = casts.within(value(first, frame), 0, width - 1, "bit", first.span());
    int low = casts.within(value(last, frame), 0, width - 1, "bit", last.span());
    if (low > high) {
      throw IsaCode.MISUSE.refusal(
          term.span(), "a range of bits runs from high to low", "write " + low + ".." + high);
    }
    return new Fields.Run(low, high - low + 1);
  }
}
