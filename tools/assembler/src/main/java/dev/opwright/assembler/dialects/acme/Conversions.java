package dev.opwright.assembler.dialects.acme;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import java.util.Locale;
import java.util.function.IntUnaryOperator;

/** How characters become codes, and what {@code !xor} makes of every byte. */
final class Conversions implements Context.State {
  static final IntUnaryOperator RAW = code -> code;

  /** PETSCII has small letters where ASCII has capitals. */
  static final IntUnaryOperator PETSCII =
      code ->
          code >= 'A' && code <= 'Z'
              ? code + 0x80
              : code >= 'a' && code <= 'z' ? code - 0x20 : code;

  static final IntUnaryOperator SCREEN =
      code ->
          code >= 'a' && code <= 'z'
              ? code - 0x60
              : code == '@' || code >= '[' && code <= '_' ? code - 0x40 : code == '`' ? 0x40 : code;

  /** {@code !convtab raw | pet | scr | FILE}. */
  static final Directive TABLE =
      Directive.of(
          (statement, context) -> {
            var block = new Braces(statement, context);
            block.change(() -> of(context).use(named(block.head, context)));
          });

  static final Directive XOR =
      Directive.of(
          (statement, context) -> {
            var block = new Braces(statement, context);
            block.change(() -> of(context).addMask(block.head, context));
          });

  private IntUnaryOperator table = RAW;

  /** The bits that are flipped in each byte. */
  int mask;

  static Conversions of(Context context) {
    return context.state(Conversions.class, Conversions::new);
  }

  int code(int character) {
    return table.applyAsInt(character);
  }

  /** Changes the table, and gives what changes it back. */
  Runnable use(IntUnaryOperator other) {
    IntUnaryOperator before = table;
    table = other;
    return () -> table = before;
  }

  private Runnable addMask(Text written, Context context) {
    long more = ValueParser.decide(written, context);
    if (!context.dialect.arithmetic.fits(more, 8)) {
      throw new Refusal(context.dialect.arithmetic.tooWide(written, more, 8));
    }
    int before = mask;
    mask ^= (int) more & 0xFF;
    return () -> mask = before;
  }

  private static IntUnaryOperator named(Text name, Context context) {
    if (name.first() == '"' || name.first() == '<') {
      byte[] codes = context.files.binary(name);
      if (codes.length < 256) {
        throw name.mistake(AsmCode.OUT_OF_RANGE, "a conversion table has 256 bytes");
      }
      return code -> codes[code] & 0xFF;
    }
    return switch (name.toString().toLowerCase(Locale.ROOT)) {
      case "raw" -> RAW;
      case "pet" -> PETSCII;
      case "scr" -> SCREEN;
      default ->
          throw name.mistake(AsmCode.SYNTAX, "expected `raw`, `pet`, `scr` or the name of a file");
    };
  }

  /** Adds bytes, with the mask applied. */
  void add(Text place, byte[] bytes, Context context) {
    byte[] masked = bytes.clone();
    for (int at = 0; at < masked.length; at++) {
      masked[at] ^= (byte) mask;
    }
    context.out.bytes(place, masked);
  }

  /**
   * A value at once, as it must be to mask its bytes. A later name has its value of the last
   * reading.
   */
  static long forecast(Text place, Expression value, Context context) {
    return value instanceof Literal(long known)
        ? known
        : context.forecasts.of(
            place,
            0,
            () -> {
              long number = context.evaluator.decide(value);
              context.requireDefined(place, value, place);
              return number;
            });
  }
}
