package dev.opwright.assembler.dialects.acme;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.List;

/** What an expression gives. Only a whole number may wait for a name further down. */
sealed interface Value {
  /**
   * A whole number, which is a literal if it is known.
   *
   * @param forcedBytes the size that leading zeros or a postfix give it as an address; otherwise 0
   * @param isByte whether it is one byte of something, whatever that turns out to be
   */
  record Whole(Expression value, int forcedBytes, boolean isByte) implements Value {
    static Whole of(long value) {
      return new Whole(new Literal(value), 0, false);
    }
  }

  record Fraction(double value) implements Value {}

  /** A string, with one character for each byte, before any conversion. */
  record Characters(String bytes) implements Value {}

  record Items(List<Value> items) implements Value {}

  /** As a whole number; a string must have one character. */
  default Whole whole(Text place, Context context) {
    return switch (this) {
      case Whole whole -> whole;
      case Fraction(double value) -> Whole.of((long) value);
      case Characters(String bytes) when bytes.length() == 1 ->
          Whole.of(Conversions.of(context).code(bytes.charAt(0)));
      case Characters _ ->
          throw place.mistake(
              AsmCode.SYNTAX,
              "expected a number or one character",
              "a string belongs after `!text`");
      case Items _ -> throw place.mistake(AsmCode.SYNTAX, "expected a number, not a list");
    };
  }

  /** The number, for a line that cannot wait. */
  default long now(Text place, Context context) {
    if (whole(place, context).value instanceof Literal(long known)) {
      return known;
    }
    throw place.mistake(
        AsmCode.DEFINED_LATER,
        "this value is needed now, but it has a name that is not defined above this line",
        "define the name before it");
  }
}
