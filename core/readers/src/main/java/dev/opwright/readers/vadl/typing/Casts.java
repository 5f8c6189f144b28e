package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.syntax.Bounds;
import dev.opwright.readers.vadl.typing.DataType.Kind;
import dev.opwright.readers.vadl.typing.Val.Vec;
import dev.opwright.readers.vadl.typing.Val.Whole;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gets from a value what its use needs: by VADL's implicit rules, or by {@code as}. */
public record Casts(Typer typer) {
  /** Reads a place now; anything else stays as it is. */
  public Val read(Val value, Span span) {
    return switch (value) {
      case Val.Located(var location, var type, _) -> new Vec(location.read(typer.trace()), type);
      case Val.Bank bank -> read(typer.state.whole(bank, span), span);
      default -> value;
    };
  }

  /** As bits. A constant without a type is as wide as it needs, and at least 64 bits. */
  public Vec vector(Val value, Span span) {
    return switch (read(value, span)) {
      case Vec vec -> vec;
      case Whole(BigInteger number, _) ->
          constant(number, DataType.of(Kind.NUMBER, Math.max(64, number.bitLength() + 1)));
      case Val.Items(var items) -> {
        List<Wide> parts = items.stream().map(item -> joinable(item, span)).toList();
        int width = DataType.checkedWidth(parts.stream().mapToLong(Wide::width).sum(), span);
        yield new Vec(Wide.join(parts), DataType.bits(width));
      }
      case Val.WithStatus _ ->
          throw IsaCode.MISUSE.refusal(
              span,
              "this gives a result and a status",
              "name both, with `let result, status = ...`");
      case Val other -> throw notA("a value", other, span);
    };
  }

  private Wide joinable(Val item, Span span) {
    if (item instanceof Whole(BigInteger number, int digitBits)) {
      int needed = Math.max(1, number.bitLength() + (number.signum() < 0 ? 1 : 0));
      return Wide.constant(typer.graph, Math.max(needed, digitBits), number);
    }
    return typer.budget.nested(span, () -> vector(item, span).bits());
  }

  Vec constant(BigInteger number, DataType type) {
    return new Vec(Wide.constant(typer.graph, type.width(), number), type);
  }

  public Wide condition(Val value, Span span) {
    return bits(value, DataType.BOOL, span);
  }

  /** As {@link #fit}, for a type that has a width. */
  public Wide bits(Val value, DataType type, Span span) {
    return vector(fit(value, type, span), span).bits();
  }

  /** The value in a type of its own width. */
  public Val fit(Val given, DataType type, Span span) {
    Val value = read(given, span);
    if (type.kind() == Kind.STRING) {
      return new Val.Text(phrase(value, span));
    }
    if (type.width() == 0) {
      return type.kind() == Kind.NUMBER ? value : cast(value, type, span);
    }
    if (value instanceof Whole(BigInteger number, _)) {
      if (number.bitLength() > type.width() - (number.signum() < 0 ? 1 : 0)) {
        throw IsaCode.WIDTH.refusal(
            span, number + " does not fit in " + type, "use a smaller value, or cut it with `as`");
      }
      return constant(number, type);
    }
    DataType element = type.element();
    if (value instanceof Val.Items(var items)
        && element != null
        && items.size() == type.width() / element.width()) {
      return new Vec(Wide.join(items.stream().map(it -> bits(it, element, span)).toList()), type);
    }
    Vec vec = vector(value, span);
    if (vec.type().kind() != Kind.NUMBER && vec.type().width() != type.width()) {
      throw IsaCode.WIDTH.refusal(
          span,
          "this is %s, but %s is needed".formatted(vec.type(), type),
          "cast it with `as " + type + "`");
    }
    return new Vec(vec.bits().resize(type.width(), true), type);
  }

  Val cast(Val given, DataType type, Span span) {
    Val value = read(given, span);
    if (type.kind() == Kind.STRING || (value instanceof Val.Items && type.element() != null)) {
      return fit(value, type, span);
    }
    if (type.width() == 0 && isUntyped(value)) {
      return value;
    }
    Vec vec = vector(value, span);
    Kind from = vec.type().kind();
    if (type.kind() == Kind.BOOL) {
      return new Vec(vec.bits().isZero().not(), type);
    }
    if (type.width() == 0) {
      return new Vec(vec.bits(), DataType.of(type.kind(), vec.type().width()));
    }
    boolean signed = vec.type().isSigned() || (from == Kind.BITS && type.isSigned());
    return new Vec(vec.bits().resize(type.width(), signed), type);
  }

  static boolean isUntyped(Val value) {
    return value instanceof Whole || (value instanceof Vec vec && vec.type().kind() == Kind.NUMBER);
  }

  public SymbolicString phrase(Val value, Span span) {
    if (value instanceof Val.Text(SymbolicString phrase)) {
      return phrase;
    }
    throw IsaCode.MISUSE.refusal(
        span,
        "this is " + value.describe() + ", not a string",
        "print it with decimal, hex or register");
  }

  /** Null if it is no constant. */
  @Nullable BigInteger known(Val value) {
    return switch (value) {
      case Whole whole -> whole.value();
      case Vec(Wide bits, DataType type) -> bits.value(type.isSigned());
      default -> null;
    };
  }

  public BigInteger integer(Val value, Span span) {
    BigInteger number = known(value instanceof Val.Items ? vector(value, span) : value);
    if (number == null) {
      throw IsaCode.MISUSE.refusal(
          span, "this is not a constant", "use numbers and constants only");
    }
    return number;
  }

  /** A constant within bounds, both included. */
  public int within(Val value, int least, int most, String what, Span span) {
    return Bounds.within(integer(value, span), least, most, what, span);
  }

  static Refusal notA(String wanted, Val found, Span span) {
    return IsaCode.MISUSE.refusal(
        span, "this is %s, not %s".formatted(found.describe(), wanted), "put " + wanted + " here");
  }
}
