package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.elaborate.Value.Bits;
import dev.opwright.readers.elaborate.Value.Place;
import dev.opwright.readers.syntax.Bounds;
import java.math.BigInteger;

/** Gets from a value what its use needs. Nothing is widened or cut without a cast. */
final class Conversions {
  private Conversions() {}

  /** A place for whatever is one; anything else as it is. */
  static Value asPlace(Value value) {
    return switch (value) {
      case Value.Slot slot -> slot.whole();
      case Value.ProgramCounter(var counter) ->
          new Place(
              Type.unsigned(counter.width()),
              _ -> new Expr.Address(counter.width(), false),
              (code, target) -> code.emit(new Stmt.Jump(target, false)));
      default -> value;
    };
  }

  /** Reads a place now; anything else stays as it is. */
  static Value read(Value value, Code code) {
    Value plain = asPlace(value);
    return plain instanceof Place place ? new Bits(place.read().apply(code), place.type()) : plain;
  }

  static Bits bits(Value value, Span span, Code code) {
    return switch (read(value, code)) {
      case Bits bits -> bits;
      case Value.Int _, Value.Unsized _ ->
          throw IsaCode.WIDTH.refusal(
              span,
              "`" + span.text() + "` has no width here",
              "give it one with a cast, as in u8(" + span.text() + ")");
      case Value other -> throw notA("a value", other, span);
    };
  }

  /** The value at exactly the width of {@code type}. */
  static Expr fit(Value value, Type type, Span span, Code code) {
    return switch (read(value, code)) {
      case Value.Int(BigInteger number) -> constant(number, type.width(), span);
      case Value.Unsized unsized -> unsized.in().apply(type);
      case Bits bits when bits.type().width() == type.width() -> bits.expr();
      case Bits bits ->
          throw IsaCode.WIDTH.refusal(
              span,
              "`%s` is %s, but %s is needed".formatted(span.text(), bits.type(), type),
              type.width() == 1
                  ? "compare it, or take one bit with [0]"
                  : "cast it with %s(...), which %s"
                      .formatted(
                          type,
                          bits.type().width() < type.width()
                              ? "extends it by its own sign"
                              : "keeps the low bits"));
      case Value other -> throw notA("a value", other, span);
    };
  }

  /** As {@link #fit}, but a narrower unsigned value is extended: for addresses and indices. */
  static Expr fitUnsigned(Value value, int width, Span span, Code code) {
    Value plain = read(value, code);
    return plain instanceof Bits bits && bits.type().width() < width && !bits.type().isSigned()
        ? Exprs.resize(bits.expr(), width, false)
        : fit(plain, Type.unsigned(width), span, code);
  }

  static Expr constant(BigInteger number, int width, Span span) {
    if (number.bitLength() > (number.signum() < 0 ? width - 1 : width)) {
      throw IsaCode.WIDTH.refusal(
          span,
          number + " does not fit in " + width + (width == 1 ? " bit" : " bits"),
          "use a smaller value or a wider type");
    }
    return Exprs.number(width, number);
  }

  static Place place(Value value, Span span) {
    if (asPlace(value) instanceof Place place && place.write() != null) {
      return place;
    }
    throw IsaCode.MISUSE.refusal(
        span,
        "`" + span.text() + "` cannot be assigned",
        "assign to a register, memory, a `var`, or an operand that always stands for one");
  }

  static void write(Place place, Expr value, Code code) {
    if (place.write() != null) {
      place.write().accept(code, value);
    }
  }

  static BigInteger integer(Value value, Span span) {
    return switch (asPlace(value)) {
      case Value.Int(BigInteger number) -> number;
      case Bits(Expr.Const known, Type type) when type.isSigned() ->
          BigInteger.valueOf(type.number(known.value()));
      case Bits(Expr.Const known, _) -> new BigInteger(Long.toUnsignedString(known.value()));
      case Bits(Expr wide, Type type)
          when WideLowering.constant(wide, type.isSigned()) instanceof BigInteger known ->
          known;
      case Value other -> throw notA("a constant", other, span);
    };
  }

  /** A constant within bounds, both included. */
  static int within(Value value, int least, int most, String what, Span span) {
    return Bounds.within(integer(value, span), least, most, what, span);
  }

  static RuntimeException notA(String wanted, Value found, Span span) {
    return IsaCode.MISUSE.refusal(
        span,
        "`%s` is %s, not %s".formatted(span.text(), found.describe(), wanted),
        found instanceof Value.File || found instanceof Value.Space
            ? "index it, as in " + span.text() + "[0]"
            : found instanceof Value.FloatResult ? "take its `.value`" : "put " + wanted + " here");
  }
}
