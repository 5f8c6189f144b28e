package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.inverse.Access;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A constant that an instruction holds: which values it can have, and how they are written.
 *
 * @param access gives its value from its bits
 * @param window its values, if they are that simple
 * @param shiftOfText how far a value is moved down to give the text; -1 if that is something else
 */
public record Immediate(
    Access access,
    int width,
    Map<Long, String> names,
    Written.@Nullable Number written,
    @Nullable Window window,
    int shiftOfText,
    Encodings encodings) {
  /** The numbers of {@code width} bits, moved up by {@code shift}. */
  public record Window(int width, int shift, boolean signed) {}

  /** Remembers the bits of values that had to be searched for. */
  public static final class Encodings {
    private final Map<Long, OptionalLong> known = new HashMap<>();
    private @Nullable Inverse inverse;

    private synchronized OptionalLong of(Access access, long value) {
      int bits = access.function().width();
      if (inverse == null) {
        inverse = new Inverse(access, dev.opwright.isa.behaviour.Type.unsigned(bits), null);
      }
      Inverse derived = inverse;
      return known.computeIfAbsent(
          value, _ -> derived.encode(value & Bits.mask(bits), Site.NOWHERE));
    }
  }

  /** Both formulas are over field 0. */
  static Immediate of(Operand operand, Expr value, Expr condition, Proofs proofs) {
    int width = operand.width();
    var names = new TreeMap<Long, String>();
    for (Written way : operand.written()) {
      if (way instanceof Written.Names(var byBits)) {
        byBits.keySet().stream()
            .filter(it -> operand.nameOf(it) != null)
            .forEach(it -> names.putIfAbsent(it, byBits.get(it)));
      }
    }
    int shift = Long.numberOfTrailingZeros(Formulas.evaluate(value, 1, 0, 0));
    Window window =
        Stream.of(true, false)
            .filter(
                signed ->
                    Exprs.is(condition, 1)
                        && shift < value.width()
                        && isField(value, width, signed, shift, proofs))
            .map(signed -> new Window(width, shift, signed))
            .findFirst()
            .orElse(null);
    int shiftOfText = -1;
    if (window != null && operand.number() instanceof Written.Number number) {
      int own = Long.numberOfTrailingZeros(shown(number, 1));
      Expr text = Exprs.resize(number.shown(), 64, number.type().isSigned());
      if (own <= shift && isField(text, width, shown(number, Bits.mask(width)) < 0, own, proofs)) {
        shiftOfText = shift - own;
      }
    }
    return new Immediate(
        new Access(value, width, condition, operand.preference()),
        width,
        names,
        operand.number(),
        window,
        shiftOfText,
        new Encodings());
  }

  /** One that holds every word, as an entry of a literal pool does. */
  public static Immediate any(int bits) {
    return new Immediate(
        new Access(new Expr.Field(0, bits), bits, Exprs.TRUE, null),
        bits,
        Map.of(),
        null,
        new Window(bits, 0, true),
        0,
        new Encodings());
  }

  /** How a value that it {@link #holds} is written. */
  public String text(long value) {
    return nameOf(value) instanceof String name
        ? name
        : number().before()
            + number()
                .style()
                .format(
                    Formulas.evaluate(number().shown(), encode(value).orElseThrow(), 0, 0),
                    number().type())
            + number().after();
  }

  /** How an operand's bits are written, or null if they cannot be. */
  static @Nullable String text(Operand operand, long field) {
    String name = operand.nameOf(field);
    if (name != null || !(operand.number() instanceof Written.Number number)) {
      return name;
    }
    long shown = Formulas.evaluate(number.shown(), field, 0, 0);
    return number.before() + number.style().format(shown, number.type()) + number.after();
  }

  /** Whether a formula is the field, extended and moved up. */
  private static boolean isField(
      Expr formula, int width, boolean signed, int shift, Proofs proofs) {
    Expr plain =
        Proofs.shifted(Exprs.resize(new Expr.Field(0, width), formula.width(), signed), shift);
    long ones = Bits.mask(width);
    return Formulas.evaluate(formula, ones, 0, 0) == Formulas.evaluate(plain, ones, 0, 0)
        && proofs.equal(formula, plain, Exprs.TRUE);
  }

  /** The width of its value. */
  public int bits() {
    return access.function().width();
  }

  public boolean holds(Node literal) {
    if (literal.isConstant()) {
      return encode(literal.value()).isPresent();
    }
    Symbol symbol = literal.symbol();
    return window != null
        && symbol.zeros() >= window.shift
        && (width + window.shift >= bits() || symbol.fits(width + window.shift, window.signed))
        && shiftOfText >= 0;
  }

  private OptionalLong encode(long value) {
    if (window == null) {
      return encodings.of(access, value);
    }
    long field = value >> window.shift & Bits.mask(width);
    long held = Bits.low(field, width, window.signed) << window.shift;
    return Bits.extend(held, bits()) == Bits.extend(value, bits())
        ? OptionalLong.of(field)
        : OptionalLong.empty();
  }

  private static long shown(Written.Number number, long field) {
    return number.type().number(Formulas.evaluate(number.shown(), field, 0, 0));
  }

  /** How its numbers are written. */
  public Written.Number number() {
    return Objects.requireNonNull(written);
  }

  /** The name for a value that it {@link #holds}; null if that is written as a number. */
  public @Nullable String nameOf(long value) {
    return names.isEmpty() ? null : names.get(encode(value).orElseThrow());
  }

  /** The number that is written for a value that it {@link #holds}. */
  public long shown(long value) {
    return shown(number(), encode(value).orElseThrow());
  }

  public Symbol shown(Symbol symbol) {
    int shownWidth = width + Objects.requireNonNull(window).shift - shiftOfText;
    boolean signed = shown(number(), Bits.mask(width)) < 0;
    Symbol shown = symbol.down(shiftOfText);
    return shown.fits(shownWidth, signed) ? shown : shown.low(shownWidth, signed);
  }

  @Override
  public String toString() {
    return window != null
        ? window + "/" + bits()
        : access.function() + " where " + access.condition();
  }
}
