package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.macros.Budget;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.DataType.Kind;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Works out each definition when it is first used, so that their order does not matter. */
public final class Typer {
  private static final int MAX_STEPS = 20_000_000;
  private static final int MAX_DEPTH = 400;

  private static final Map<String, DataType> BASIC_TYPES =
      Map.of(
          "Bits", DataType.of(Kind.BITS, 0),
          "SInt", DataType.of(Kind.SIGNED, 0),
          "UInt", DataType.of(Kind.UNSIGNED, 0),
          "Int", DataType.of(Kind.NUMBER, 0),
          "Bool", DataType.BOOL,
          "String", DataType.of(Kind.STRING, 0));

  public final Findings findings;
  public final Budget budget = new Budget("expressions and definitions", MAX_STEPS, MAX_DEPTH);
  public final Graph graph;
  public final Casts casts = new Casts(this);
  public final Evaluator evaluator;
  public final StatementRunner actions;
  public final StateModel state;
  public final FloatFunctions floats;

  private final Map<Symbol, Optional<Val>> values = new HashMap<>();
  private final Set<Symbol> underWay = new HashSet<>();
  private EffectTrace trace;

  /** {@code isa} is the instruction set whose state is built. */
  public Typer(Symbol isa, Findings findings) {
    this.findings = findings;
    this.graph = new Graph(budget, isa.span());
    this.trace = new EffectTrace(graph);
    this.evaluator = new Evaluator(this);
    this.actions = new StatementRunner(this);
    this.floats = new FloatFunctions(this, Objects.requireNonNull(isa.inner));
    this.state = new StateModel(this, Objects.requireNonNull(isa.inner));
  }

  public EffectTrace trace() {
    return trace;
  }

  /** Starts on another behaviour. */
  public EffectTrace begin() {
    trace = new EffectTrace(graph);
    return trace;
  }

  public Val valueOf(Symbol symbol, Span use) {
    if (!values.containsKey(symbol)) {
      if (!underWay.add(symbol)) {
        throw IsaCode.RECURSION.refusal(
            use, "`" + symbol.name() + "` is defined in terms of itself", "break the cycle");
      }
      Val[] value = new Val[1];
      findings.attempt(() -> value[0] = budget.nested(use, () -> define(symbol)));
      values.put(symbol, Optional.ofNullable(value[0]));
      underWay.remove(symbol);
    }
    return values.getOrDefault(symbol, Optional.empty()).orElseThrow(Findings.AlreadyReported::new);
  }

  private Val define(Symbol symbol) {
    Frame frame = Frame.of(symbol.home);
    return switch (symbol.def) {
      case Def.Constant it -> constant(it.value(), it.type(), frame);
      case Def.Using it -> new Val.OfType(type(it.type(), frame));
      case Def.FloatType _ -> floats.define(symbol);
      case Def.Enumeration it -> enumeration(symbol, it, frame);
      case Def.Format it -> new Val.OfType(new FormatLayout(this, it, frame).type());
      case Def.Register it -> state.register(symbol, it);
      case Def.Alias it -> new RegisterAliases(this).define(symbol, it);
      case Def.Counter it -> state.counter(symbol, it);
      case Def.Memory it -> state.memory(symbol, it);
      case Def.Formula _, Def.Handler _, Def.Instruction _, Def.Pseudo _, Def.Part _ ->
          new Val.Declared(symbol);
    };
  }

  private Val constant(Ex term, Ex.@Nullable TypeName type, Frame frame) {
    Val value = evaluator.value(term, frame);
    value = type == null ? value : casts.fit(value, type(type, frame), term.span());
    if (!(value instanceof Val.Text)) {
      casts.integer(value, term.span());
    }
    return value;
  }

  private Val enumeration(Symbol symbol, Def.Enumeration declared, Frame frame) {
    // An entry may name those before it.
    var members = new Val.Members(new LinkedHashMap<>());
    values.put(symbol, Optional.of(members));
    DataType type = declared.type() == null ? null : type(declared.type(), frame);
    BigInteger next = BigInteger.ZERO;
    for (Def.Entry entry : declared.entries()) {
      Span span = entry.name().span();
      Val value = entry.value() == null ? Val.Whole.of(next) : constant(entry.value(), null, frame);
      value = type == null ? value : casts.fit(value, type, span);
      next = value instanceof Val.Text ? next : casts.integer(value, span).add(BigInteger.ONE);
      if (members.members().put(entry.name().text(), value) != null) {
        throw IsaCode.DUPLICATE.refusal(
            span, "`" + entry.name().text() + "` is listed twice", "keep one");
      }
    }
    return members;
  }

  public DataType type(Ex.TypeName written, Frame frame) {
    DataType type = named(written.name(), frame);
    for (Ex size : written.sizes().reversed()) {
      int count =
          casts.within(evaluator.value(size, frame), 1, DataType.MAX_WIDTH, "size", size.span());
      if (type.kind() == Kind.STRING
          || type.kind() == Kind.NUMBER
          || type.rank() == DataType.MAX_RANK) {
        throw IsaCode.MISUSE.refusal(size.span(), type + " cannot take this size", "remove it");
      }
      type =
          type.width() == 0 ? DataType.of(type.kind(), count) : type.times(count, written.span());
    }
    return type;
  }

  /** A type that has a width. */
  public DataType sizedType(Ex.TypeName written, Frame frame) {
    DataType type = type(written, frame);
    if (type.width() == 0) {
      throw IsaCode.WIDTH.refusal(
          written.span(), "this type needs a width", "write one, as in Bits<8>");
    }
    return type;
  }

  private DataType named(Ex.Name name, Frame frame) {
    DataType basic = BASIC_TYPES.get(name.text());
    if (basic != null) {
      return basic;
    }
    Symbol symbol = frame.home.find(name.path());
    if (symbol == null) {
      throw frame.home.unknown(name, "type", new TreeSet<>(BASIC_TYPES.keySet()));
    }
    if (symbol.def instanceof Def.Enumeration(_, Ex.TypeName own, _) && own != null) {
      return budget.nested(name.span(), () -> type(own, Frame.of(symbol.home)));
    }
    return switch (valueOf(symbol, name.span())) {
      case Val.OfType(DataType type) -> type;
      case Val other -> throw Casts.notA("a type", other, name.span());
    };
  }

  /** Adds a format's fields, whose bits {@code bits} gives, and its access functions. */
  public Frame withFields(Frame outer, Fields format, IntFunction<Wide> bits) {
    Frame[] frames = {outer, Frame.of(format.home())};
    BiConsumer<String, Val> bind =
        (name, value) -> Arrays.setAll(frames, at -> frames[at].with(name, value));
    graph.spend(format.fields().size() + format.declared().accesses().size());
    for (int at = 0; at < format.fields().size(); at++) {
      Fields.Field field = format.fields().get(at);
      bind.accept(field.name().text(), new Val.Vec(bits.apply(at), field.type()));
    }
    for (Ex.Binding access : format.declared().accesses()) {
      bind.accept(
          access.name().text(),
          new Val.Lazy(
              () -> {
                trace.accessed().add(access.name());
                return evaluator.value(access.value(), frames[1]);
              }));
    }
    return frames[0];
  }
}
