package dev.opwright.backend.emit;

import dev.opwright.assembler.dialects.gnu.InlineSource;
import dev.opwright.assembler.emit.SourcePrinter;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.Abort;
import dev.opwright.assembler.text.Text;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.images.Symbol.Kind;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Description;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of an object, and expressions for addresses and their parts. */
public final class Symbols {
  private static final Pattern BAD_CHARACTER = Pattern.compile("[^\\w.$]");
  private static final Pattern BAD_START = Pattern.compile("^(?![A-Za-z_])");

  private final Target target;
  private final ObjectBuilder out;
  private final @Nullable InlineSource source;
  private final Set<String> taken = new HashSet<>();
  private final Map<String, Binding> bindings = new HashMap<>();
  private final Map<List<?>, Optional<Description.Modifier>> modifiers = new HashMap<>();

  /** {@code source} reads the assembly that the program has, if it has any. */
  public Symbols(Target target, ObjectBuilder out, @Nullable InlineSource source) {
    this.source = source;
    this.target = target;
    this.out = out;
  }

  /** A symbol's name in the object. The compiler's own labels start with {@code .L}. */
  Binding of(String symbol) {
    return bindings.computeIfAbsent(
        symbol,
        _ -> {
          boolean isOwn = symbol.startsWith(".L");
          String safe =
              isOwn
                  ? symbol
                  : BAD_START
                      .matcher(BAD_CHARACTER.matcher(symbol).replaceAll("_"))
                      .replaceFirst("_");
          String name = safe;
          for (int count = 1; !isOwn && !taken.add(name); count++) {
            name = safe + "_" + count;
          }
          Binding binding = source == null || isOwn ? out.name(name) : source.name(name);
          binding.temporary = isOwn;
          return binding;
        });
  }

  public void export(String symbol) {
    of(symbol).linkage = Linkage.GLOBAL;
  }

  /** Exports a symbol, unless another object has its own. */
  public void offer(String symbol) {
    of(symbol).linkage = Linkage.WEAK;
  }

  @Nullable InlineSource source() {
    return source;
  }

  /** Reads assembly, which may use and define the same names. */
  public void assemble(String text, @Nullable Span place) {
    if (out.keepsStatements()) {
      out.fill(
          Text.of(SourcePrinter.VERBATIM, text),
          new Expression.Literal(Step.mostCells(text)),
          Expression.ZERO,
          1);
      return;
    }
    Source piece = Source.of(SourcePrinter.VERBATIM, text);
    try {
      Objects.requireNonNull(source).read(place == null ? piece : piece.calledAt(place));
    } catch (Abort stop) {
      throw new Refusal(stop.finding());
    }
  }

  /** How assembly writes an address. */
  String text(Symbol symbol) {
    return out.use(of(symbol.name())).text()
        + (symbol.offset() == 0 ? "" : (symbol.offset() > 0 ? "+" : "") + symbol.offset());
  }

  void label(String symbol) {
    out.define(of(symbol), DataWriter.NOWHERE, out.sections().here(), Kind.LABEL);
  }

  /** Makes a label a function, which ends here. */
  void endFunction(String symbol) {
    Binding name = of(symbol);
    name.kind = Kind.FUNCTION;
    name.size =
        new Expression.Infix(
            Operator.SUBTRACT, out.sections().here(), Objects.requireNonNull(name.value));
  }

  /** Defines a symbol so many cells above another. */
  public void above(String symbol, String base, long cells) {
    constant(symbol, plus(use(base), cells));
  }

  void constant(String symbol, Expression value) {
    out.define(of(symbol), DataWriter.NOWHERE, value, Kind.CONSTANT);
  }

  Expression use(String symbol) {
    return new Expression.Use(out.use(of(symbol)).name, null);
  }

  static Expression plus(Expression value, long more) {
    return more == 0
        ? value
        : apply(more < 0 ? Operator.SUBTRACT : Operator.ADD, value, Math.abs(more));
  }

  static Expression apply(Operator operator, Expression left, long right) {
    return new Expression.Infix(operator, left, new Expression.Literal(right));
  }

  /** An address or a part of one, by the description's own modifier if it has one for that. */
  Expression expression(Symbol symbol, String name) {
    Expression value = plus(use(name), symbol.offset());
    // An address below the start of memory wraps round.
    if (symbol.offset() < 0 && target.pointerBits() == 16) {
      value = apply(Operator.AND, value, Bits.mask(16));
    }
    if (!symbol.cuts().isEmpty()
        && modifiers
                .computeIfAbsent(List.of(symbol.cuts(), symbol.bits()), _ -> modifierFor(symbol))
                .orElse(null)
            instanceof Description.Modifier modifier) {
      return new Expression.Modified(modifier, value, out.sections().here());
    }
    for (Symbol.Cut cut : symbol.cuts()) {
      int bits = cut.bits();
      long half = cut.signed() ? 1L << (bits - 1) : 0;
      value =
          switch (cut.kind()) {
            case LOW -> plus(apply(Operator.AND, plus(value, half), Bits.mask(bits)), -half);
            case HIGH ->
                apply(
                    Operator.SHIFT_LEFT,
                    apply(Operator.SHIFT_RIGHT_UNSIGNED, plus(value, half), bits),
                    bits);
            // Only zeros are moved out, and a shift would not keep a sign.
            case DOWN ->
                cut.signed()
                    ? apply(Operator.DIVIDE, value, 1L << bits)
                    : apply(Operator.SHIFT_RIGHT_UNSIGNED, value, bits);
            case TAG -> apply(Operator.OR, value, bits);
            case UP -> apply(Operator.SHIFT_LEFT, value, bits);
          };
    }
    return value;
  }

  private Optional<Description.Modifier> modifierFor(Symbol symbol) {
    int width = Math.min(32, target.description().state().counter().width());
    Expr address = Exprs.resize(new Expr.Field(0, width), 64, false);
    long some = 0x1DF1 & Bits.mask(width);
    Expr part = symbol.at(address);
    Expr fits =
        Exprs.equal(
            part,
            Exprs.resize(
                Exprs.slice(part, 0, Math.clamp(symbol.bits(), 1, 64)), 64, symbol.signed()));
    return target.description().assembly().modifiers().stream()
        .filter(modifier -> !modifier.looksAtLabel() && !Formulas.usesAddress(modifier.formula()))
        .filter(
            modifier ->
                Formulas.evaluate(modifier.formula(), some, 0, 0)
                    == Formulas.evaluate(part, some, 0, 0))
        .filter(
            modifier ->
                target
                    .proofs()
                    .equal(
                        Exprs.resize(Formulas.withField(modifier.formula(), address), 64, false),
                        part,
                        fits))
        .findFirst();
  }
}
