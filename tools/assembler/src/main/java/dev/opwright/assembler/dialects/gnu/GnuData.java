package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.directives.Data;
import dev.opwright.assembler.directives.Placement;
import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.elf.RelocationKind;
import dev.opwright.assembler.elf.RelocationKinds;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Name;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The directives that give bytes or room. */
final class GnuData {
  static final Directive BYTES = Data.guarded(Data.BYTES, GnuData::noteStrings);

  private static final Pattern INTEGER =
      Pattern.compile(
          "(?i)(-?)(?:0x([0-9a-f]{1,99})|0b([01]{1,199})|0([0-7]{1,99})|([1-9]\\d{0,99}))");
  private static final int[] RADIXES = {16, 2, 8, 10};
  private static final int MAX_POWER = 30;

  /** Strings in {@code .byte}. To GNU as they are names, which only a constant's can be. */
  private static final class QuotedBytes implements Context.State {
    final List<Text> strings = new ArrayList<>();

    @Override
    public void endOfObject(Context context) {
      for (Text string : strings) {
        Binding name = context.names.peek(context.strings.plain(string));
        if (name.isDefined() && !name.isLabel()) {
          context.report(
              string
                  .finding(AsmCode.SYNTAX, "this is both text and the name of a constant")
                  .withHelp("use `.ascii` for the text, or drop the quotes"));
        }
      }
    }
  }

  private GnuData() {}

  private static boolean noteStrings(Statement statement, Context context) {
    Text list = statement.operands();
    if (list.chars().indexOf('"', list.start(), list.end()) >= 0) {
      context.list(statement).stream()
          .filter(
              it -> it.first() == '"' && it.end() - it.start() > 2 && context.strings.isString(it))
          .forEach(context.state(QuotedBytes.class, QuotedBytes::new).strings::add);
    }
    return !list.isEmpty();
  }

  /** A list of values, which may be empty. */
  static Directive list(Directive values) {
    return Data.guarded(values, (statement, _) -> !statement.operands().isEmpty());
  }

  static int cells(int bits, Context context) {
    return new Data.Width(bits).cells(context);
  }

  static int addressBits(Context context) {
    return context.processor.description().code().addressBits();
  }

  private static Directive each(BiConsumer<Text, Context> action) {
    return Data.of(
        (statement, context) ->
            context
                .syntax
                .split(statement.operands())
                .forEach(item -> action.accept(item, context)));
  }

  static Directive addresses() {
    return each(
        (item, context) ->
            context.out.value(item, context.parse(item), cells(addressBits(context), context)));
  }

  /** Where variables lie among those of a thread, counted as the description's relocation does. */
  static Directive threadOffsets(int bits) {
    return each(
        (item, context) -> {
          RelocationKind kind =
              new RelocationKinds(context.processor.description())
                  .threadOffset(bits)
                  .orElseThrow(
                      () ->
                          item.mistake(
                              AsmCode.UNSUPPORTED,
                              "the description has no relocation `thread set " + bits + "`"));
          Expression variable = context.parse(item);
          Expression base = context.parse(Text.of("", Name.THREAD_BASE + "+" + kind.minus()));
          context.out.value(
              item, new Expression.Infix(Operator.SUBTRACT, variable, base), cells(bits, context));
        });
  }

  static Directive fractions(Floats format) {
    return each(
        (item, context) ->
            context.out.value(item, format.encode(item), cells(format.bits, context)));
  }

  /** The codes of strings side by side, which are one, as in C; null for any other item. */
  static int @Nullable [] joined(Text item, Context context) {
    if (item.first() == '"' && context.strings.isString(item)) {
      return context.strings.codes(item);
    }
    IntStream.Builder codes = IntStream.builder();
    for (Text rest = item; !rest.isEmpty(); ) {
      int end = context.syntax.endOfString(rest.chars(), rest.start(), rest.end());
      if (end < 0 || rest.first() != '"') {
        return null;
      }
      Arrays.stream(context.strings.codes(rest.part(rest.start(), end))).forEach(codes);
      rest = rest.after(end);
    }
    return item.isEmpty() ? null : codes.build().toArray();
  }

  static int[] string(Text item, Context context) {
    if (joined(item, context) instanceof int[] codes) {
      return codes;
    }
    throw item.mistake(
        AsmCode.SYNTAX,
        "expected a string in double quotes",
        "for a number, use `.byte`, or an escape such as `\\012`");
  }

  /** Strings whose characters have so many bits. */
  static Directive strings(int bits, boolean terminated) {
    return each(
        (item, context) -> {
          int cells = cells(bits, context);
          for (int code : string(item, context)) {
            context.out.value(item, code, cells);
          }
          if (terminated) {
            context.out.value(item, 0, cells);
          }
        });
  }

  /** A number of any size that is written out; null for any other expression. */
  private static @Nullable BigInteger integer(Text item) {
    Matcher parts = INTEGER.matcher(item.toString());
    for (int group = parts.matches() ? 0 : RADIXES.length; group < RADIXES.length; group++) {
      if (parts.group(group + 2) instanceof String digits) {
        return new BigInteger(parts.group(1) + digits, RADIXES[group]);
      }
    }
    return null;
  }

  static Directive octa() {
    return each(
        (item, context) -> {
          BigInteger written = integer(item);
          BigInteger value =
              written != null ? written : BigInteger.valueOf(context.decide(item, item));
          if (value.bitLength() > (value.signum() < 0 ? 127 : 128)
              || written == null && value.signum() < 0) {
            throw item.mistake(
                AsmCode.OUT_OF_RANGE,
                "expected a number of up to 128 bits, or an expression from 0 to 2^63 - 1");
          }
          int first = isBigEndian(context) ? 64 : 0;
          context.out.value(item, value.shiftRight(first).longValue(), cells(64, context));
          context.out.value(item, value.shiftRight(64 - first).longValue(), cells(64, context));
        });
  }

  private static boolean isBigEndian(Context context) {
    return context.sections.current().area().memory().order() == ByteOrder.BIG_ENDIAN;
  }

  /** A number that is written out may have any size, and keeps its sign. */
  static Directive leb128(boolean signed) {
    return each(
        (item, context) -> {
          if (context.sections.cellBits() != 8) {
            throw item.mistake(AsmCode.OUT_OF_RANGE, "LEB128 needs a memory of bytes");
          }
          if (item.end() - item.start() >= "0x8000000000000000".length()
              && integer(item) instanceof BigInteger wide
              && (signed || wide.signum() > 0)) {
            int groups = Math.max(1, Math.ceilDiv(wide.bitLength() + (signed ? 1 : 0), 7));
            for (int at = 0; at < groups; at++) {
              context.out.value(
                  item,
                  wide.shiftRight(7 * at).intValue() & 0x7F | (at + 1 < groups ? 0x80 : 0),
                  1);
            }
            return;
          }
          var number = new Tail.Leb128(item, context.parse(item), signed);
          if (number.value() instanceof Literal(long value)) {
            context.out.bytes(item, number.encode(value, 1));
          } else {
            context.out.tail(number);
          }
        });
  }

  /** {@code COUNT[, VALUE]}, with values of so many bits. */
  static Directive block(int bits) {
    return block(bits, (value, context) -> context.parse(value));
  }

  static Directive block(Floats format) {
    return block(format.bits, (value, _) -> new Literal(format.encode(value)));
  }

  private static Directive block(int bits, BiFunction<Text, Context, Expression> reader) {
    return Data.of(
        (statement, context) -> {
          List<Text> operands = context.operands(statement, 1, 2);
          repeat(
              operands.getFirst(),
              operands.size() > 1 ? reader.apply(operands.getLast(), context) : Expression.ZERO,
              bits,
              context);
        });
  }

  private static void repeat(Text count, Expression value, int bits, Context context) {
    context.out.fill(
        count, Reservations.count(context.parse(count), context), value, cells(bits, context));
  }

  /** {@code .fill COUNT[, BYTES[, VALUE]]}. Only the first four bytes come from the value. */
  static void fill(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 3);
    long bytes = operands.size() > 1 ? context.decide(operands.get(1), statement) : 1;
    if (bytes < 0 || bytes > 8) {
      throw operands.get(1).mistake(AsmCode.OUT_OF_RANGE, "a value has 0 to 8 bytes");
    }
    Expression value = operands.size() > 2 ? context.parse(operands.get(2)) : Expression.ZERO;
    if (bytes > 4 && !value.equals(Expression.ZERO)) {
      value =
          new Infix(
              Operator.SHIFT_LEFT,
              new Infix(Operator.AND, value, new Literal(0xFFFF_FFFFL)),
              new Literal(isBigEndian(context) ? 8 * (bytes - 4) : 0));
    }
    if (bytes > 0) {
      repeat(operands.getFirst(), value, 8 * (int) bytes, context);
    }
  }

  /**
   * {@code [AMOUNT[, FILL[, MOST]]]}, with a fill of so many bits, or one cell. A limit of 0 is
   * none.
   */
  static Directive align(boolean isPower, int bits) {
    return Placement.ALIGN.doing(
        (statement, context) -> {
          List<Text> operands = context.operands(statement, 0, 3);
          long given = operands.isEmpty() ? 0 : context.decide(operands.getFirst(), statement);
          long multiple = isPower ? 1L << given : Math.max(1, given);
          if (given < 0
              || given > (isPower ? MAX_POWER : 1 << MAX_POWER)
              || Long.bitCount(multiple) != 1) {
            throw operands
                .getFirst()
                .mistake(
                    AsmCode.OUT_OF_RANGE,
                    "an alignment is a power of two, up to 2^" + MAX_POWER,
                    isPower ? "this operand is the exponent; `.balign` takes a count" : null);
          }
          boolean fills =
              operands.size() == 2 || operands.size() == 3 && !operands.get(1).isEmpty();
          int width = bits == 0 ? 1 : cells(bits, context);
          long most = operands.size() > 2 ? context.decide(operands.get(2), statement) : 0;
          Position before = context.sections.here();
          context.out.align(
              new Tail.Align(
                  statement.body(),
                  multiple,
                  most > 0 ? most : multiple,
                  fills
                      ? new Tail.Padding.Value(context.decide(operands.get(1), statement), width)
                      : new Tail.Padding.Usual()));
          if (fills && width > 1) {
            Expression gap = new Infix(Operator.SUBTRACT, context.sections.here(), before);
            require(
                statement.body(),
                new Prefix(Operator.NOT, new Infix(Operator.MODULO, gap, new Literal(width))),
                "the gap holds no whole number of these values; use `.balign`",
                context);
          }
        });
  }

  /** Checks a condition once all addresses are known. */
  static void require(Text place, Expression condition, String message, Context context) {
    context.out.request(
        new Request.Assertion(
            place, context.sections.fragment(), condition, AsmCode.OUT_OF_RANGE, message));
  }

  /** {@code .incbin FILE[, SKIP[, COUNT]]}, where a count of 0 means all. */
  static void binary(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 3);
    byte[] bytes = context.files.binary(operands.getFirst());
    long skip = operands.size() > 1 ? context.decide(operands.get(1), statement) : 0;
    long count = operands.size() > 2 ? context.decide(operands.get(2), statement) : 0;
    Data.includeRange(statement, bytes, skip, count == 0 ? bytes.length : skip + count, context);
  }
}
