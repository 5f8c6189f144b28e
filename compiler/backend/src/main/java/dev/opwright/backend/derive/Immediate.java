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
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A constant that an instruction holds: which values it can have, and how they are written. */
public final class Immediate {
  /** The numbers of {@code width} bits, moved up by {@code shift}. */
  public record Window(int width, int shift, boolean signed) {}

  private final Operand operand;
  private final Access access;
  private final int bits;
  private final Proofs proofs;
  private @Nullable Optional<Window> window;
  private @Nullable Integer shiftOfText;
  private final Map<Long, OptionalLong> encodings = new HashMap<>();
  private @Nullable Inverse inverse;

  /** {@code value} is as wide as a register; both formulas are over field 0. */
  Immediate(Operand operand, Expr value, Expr condition, Proofs proofs) {
    this.operand = operand;
    this.access = new Access(value, operand.width(), condition, operand.preference());
    this.bits = value.width();
    this.proofs = proofs;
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

  private Optional<Window> findWindow() {
    int shift = Long.numberOfTrailingZeros(valueOf(1));
    return Stream.of(true, false)
        .filter(
            signed ->
                Exprs.is(access.condition(), 1)
                    && shift < bits
                    && isField(access.function(), signed, shift))
        .map(signed -> new Window(operand.width(), shift, signed))
        .findFirst();
  }

  /** Whether a formula is the field, extended and moved up. */
  private boolean isField(Expr formula, boolean signed, int shift) {
    Expr plain =
        Proofs.shifted(
            Exprs.resize(new Expr.Field(0, operand.width()), formula.width(), signed), shift);
    long ones = Bits.mask(operand.width());
    return Formulas.evaluate(formula, ones, 0, 0) == Formulas.evaluate(plain, ones, 0, 0)
        && proofs.equal(formula, plain, Exprs.TRUE);
  }

  long valueOf(long field) {
    return Bits.extend(Formulas.evaluate(access.function(), field, 0, 0), bits);
  }

  /** Its values, if they are that simple. */
  public @Nullable Window window() {
    if (window == null) {
      window = findWindow();
    }
    return window.orElse(null);
  }

  public boolean holds(Node literal) {
    if (literal.isConstant()) {
      return encode(literal.value()).isPresent();
    }
    Symbol symbol = literal.symbol();
    return window() instanceof Window(int width, int shift, boolean signed)
        && symbol.zeros() >= shift
        && (width + shift >= bits || symbol.fits(width + shift, signed))
        && shiftOfText() >= 0;
  }

  private OptionalLong encode(long value) {
    if (window() instanceof Window(int width, int shift, _)) {
      long field = value >> shift & Bits.mask(width);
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
  private int shiftOfText() {
    if (shiftOfText == null) {
      shiftOfText = -1;
      if (window() instanceof Window known && operand.number() instanceof Written.Number number) {
        int own = Long.numberOfTrailingZeros(shown(number, 1));
        Expr text = Exprs.resize(number.shown(), 64, number.type().isSigned());
        if (own <= known.shift && isField(text, shown(number, Bits.mask(known.width)) < 0, own)) {
          shiftOfText = known.shift - own;
        }
      }
    }
    return shiftOfText;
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

  /** How its numbers are written. */
  public Written.Number number() {
    return Objects.requireNonNull(operand.number());
  }

  /** The name for a value that it {@link #holds}; null if that is written as a number. */
  public @Nullable String nameOf(long value) {
    return operand.nameOf(encode(value).orElseThrow());
  }

  /** The number that is written for a value that it {@link #holds}. */
  public long shown(long value) {
    return shown(number(), encode(value).orElseThrow());
  }

  public Symbol shown(Symbol symbol) {
    Window known = Objects.requireNonNull(window());
    int width = known.width + known.shift - shiftOfText();
    boolean signed = shown(number(), Bits.mask(known.width)) < 0;
    Symbol shown = symbol.down(shiftOfText());
    return shown.fits(width, signed) ? shown : shown.low(width, signed);
  }
}
