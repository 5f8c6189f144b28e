package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.inverse.Access;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A constant that an instruction holds: which values it can have, and how they are written. */
public final class Immediate {
  /** The numbers of {@code width} bits, moved up by {@code shift}. */
  public record Window(int width, int shift, boolean signed) {}

  private final Operand operand;
  private final Access access;
  private final int bits;
  private final @Nullable Window window;
  private final Map<Long, OptionalLong> encodings = new HashMap<>();
  private @Nullable Inverse inverse;

  /** {@code value} is as wide as a register; both formulas are over field 0. */
  Immediate(Operand operand, Expr value, Expr condition) {
    this.operand = operand;
    this.access = new Access(value, operand.width(), condition, operand.preference());
    this.bits = value.width();
    this.window = Exprs.is(condition, 1) ? findWindow() : null;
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

  /** An expression in the place of an operand's number. */
  static String text(Written.Number number, String expression) {
    return number.before() + (number.style().signAlways() ? "+" : "") + expression + number.after();
  }

  /** Some values of a field: each single bit, and runs of ones. */
  static LongStream probes(int width) {
    return LongStream.range(0, width)
        .flatMap(bit -> LongStream.of(1L << bit, Bits.mask((int) bit + 1), 1L << bit >> 1));
  }

  private @Nullable Window findWindow() {
    int width = operand.width();
    int shift = Long.numberOfTrailingZeros(valueOf(1));
    for (boolean signed : new boolean[] {true, false}) {
      if (shift < bits
          && probes(width)
              .allMatch(
                  it -> valueOf(it) == Bits.extend(Bits.low(it, width, signed) << shift, bits))) {
        return new Window(width, shift, signed);
      }
    }
    return null;
  }

  long valueOf(long field) {
    return Bits.extend(Formulas.evaluate(access.function(), field, 0, 0), bits);
  }

  /** Its values, if they are that simple. */
  public @Nullable Window window() {
    return window;
  }

  public boolean holds(Node literal) {
    if (literal.isConstant()) {
      return encode(literal.value()).isPresent();
    }
    Symbol symbol = literal.symbol();
    return window != null
        && symbol.zeros() >= window.shift
        && (window.width + window.shift >= bits
            || symbol.fits(window.width + window.shift, window.signed))
        && shiftOfText(window) >= 0;
  }

  private OptionalLong encode(long value) {
    if (window != null) {
      long field = value >> window.shift & Bits.mask(window.width);
      return valueOf(field) == value ? OptionalLong.of(field) : OptionalLong.empty();
    }
    if (inverse == null) {
      inverse = new Inverse(access, Type.unsigned(bits), null);
    }
    Inverse derived = inverse;
    return encodings.computeIfAbsent(
        value, _ -> derived.encode(value & Bits.mask(bits), Site.NOWHERE));
  }

  /** How far the value is moved down to give the text, or -1 if the text is something else. */
  private int shiftOfText(Window known) {
    if (!(operand.number() instanceof Written.Number number)) {
      return -1;
    }
    long step = shown(number, 1);
    int own = Long.numberOfTrailingZeros(step);
    boolean signed = shown(number, Bits.mask(known.width)) < 0;
    boolean follows =
        probes(known.width)
            .allMatch(it -> shown(number, it) == Bits.low(it, known.width, signed) << own);
    return follows && own <= known.shift ? known.shift - own : -1;
  }

  private static long shown(Written.Number number, long field) {
    return number.type().number(Formulas.evaluate(number.shown(), field, 0, 0));
  }

  @Override
  public String toString() {
    return access.function() + " where " + access.condition();
  }

  String text(long value) {
    return Objects.requireNonNull(text(operand, encode(value).orElseThrow()));
  }

  /** The operand's text for a literal that it {@link #holds}. */
  public String text(Node literal, Function<Symbol, String> expressions) {
    if (literal.isConstant()) {
      return text(literal.value());
    }
    Window known = Objects.requireNonNull(window);
    Written.Number number = Objects.requireNonNull(operand.number());
    int shift = shiftOfText(known);
    int width = known.width + known.shift - shift;
    boolean signed = shown(number, Bits.mask(known.width)) < 0;
    Symbol shown = literal.symbol().down(shift);
    return text(
        number, expressions.apply(shown.fits(width, signed) ? shown : shown.low(width, signed)));
  }
}
