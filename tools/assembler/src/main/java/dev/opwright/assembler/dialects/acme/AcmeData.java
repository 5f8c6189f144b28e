package dev.opwright.assembler.dialects.acme;

import dev.opwright.assembler.directives.Data;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The directives that give bytes. */
final class AcmeData {
  static final Directive TEXT =
      Data.of(
          (statement, context) ->
              text(items(statement, 1, Integer.MAX_VALUE, context), 0, context));

  /** {@code !scrxor MASK, ITEM, ...}, whose mask changes only the strings. */
  static final Directive MASKED_SCREEN_CODES =
      converting(
          Conversions.SCREEN,
          Data.of(
              (statement, context) -> {
                List<Text> items = items(statement, 2, Integer.MAX_VALUE, context);
                text(
                    items.subList(1, items.size()),
                    ValueParser.decide(items.getFirst(), context),
                    context);
              }));

  static final Directive HEX =
      Data.of(
          (statement, context) -> {
            String digits = statement.operands().toString();
            if (Stream.of(digits.split("\\s+", -1))
                .anyMatch(
                    it -> it.length() % 2 != 0 || !it.chars().allMatch(HexFormat::isHexDigit))) {
              throw statement.operands().mistake(AsmCode.SYNTAX, "expected pairs of hex digits");
            }
            Conversions.of(context)
                .add(
                    statement.body(),
                    HexFormat.of().parseHex(digits.replaceAll("\\s", "")),
                    context);
          });

  static final Directive FILL =
      Data.of(
          (statement, context) -> {
            List<Text> items = items(statement, 1, 2, context);
            fill(
                items.getFirst(),
                ValueParser.decide(items.getFirst(), context),
                items.size() > 1 ? number(items.getLast(), context) : Expression.ZERO,
                context);
          });

  static final Directive ALIGN = Data.of(AcmeData::align);
  static final Directive BINARY = Data.of(AcmeData::binary);

  /** What ACME aligns with, whatever the processor. */
  private static final Literal USUAL_PADDING = new Literal(234);

  private AcmeData() {}

  /** Numbers of so many bytes. */
  static Directive numbers(int bytes, ByteOrder order) {
    return Data.of(
        (statement, context) -> {
          for (Text item : items(statement, 1, Integer.MAX_VALUE, context)) {
            flatten(ValueParser.parse(item, context))
                .forEach(it -> add(item, it.whole(item, context).value(), bytes, order, context));
          }
        });
  }

  /** A directive that has a table of its own. */
  static Directive converting(IntUnaryOperator table, Directive directive) {
    return directive.doing(
        (statement, context) -> {
          Runnable undo = Conversions.of(context).use(table);
          try {
            directive.run(statement, context);
          } finally {
            undo.run();
          }
        });
  }

  private static List<Text> items(Statement statement, int least, int most, Context context) {
    List<Text> items = ValueParser.split(statement.operands(), context);
    if (items.size() < least || items.size() > most) {
      throw statement
          .body()
          .mistake(
              AsmCode.SYNTAX,
              statement.word().quoted()
                  + " takes "
                  + (items.size() < least ? "at least " + least : "at most " + most)
                  + " values");
    }
    return items;
  }

  private static Expression number(Text item, Context context) {
    return ValueParser.parse(item, context).whole(item, context).value();
  }

  /** The items of a list and of the lists in it; any other value itself. */
  static List<Value> flatten(Value value) {
    var all = new ArrayList<Value>();
    for (var waiting = new ArrayDeque<>(List.of(value)); !waiting.isEmpty(); ) {
      Value next = waiting.pop();
      if (next instanceof Value.Items(List<Value> items)) {
        items.reversed().forEach(waiting::push);
      } else {
        all.add(next);
      }
    }
    return all;
  }

  private static void add(
      Text place, Expression value, int bytes, ByteOrder order, Context context) {
    Conversions conversions = Conversions.of(context);
    if (conversions.mask == 0
        && (bytes == 1 || order.equals(context.processor.description().code().order()))) {
      context.out.value(place, value, bytes);
      return;
    }
    long number = known(place, value, bytes, context);
    byte[] parts = new byte[bytes];
    for (int at = 0; at < bytes; at++) {
      parts[order.equals(ByteOrder.BIG_ENDIAN) ? bytes - 1 - at : at] = (byte) (number >> 8 * at);
    }
    conversions.add(place, parts, context);
  }

  private static long known(Text place, Expression value, int bytes, Context context) {
    long number = Conversions.forecast(place, value, context);
    if (!context.dialect.arithmetic.fits(number, 8 * bytes)) {
      context.report(context.dialect.arithmetic.tooWide(place, number, 8 * bytes));
    }
    return number;
  }

  private static void text(List<Text> items, long mask, Context context) {
    for (Text item : items) {
      for (Value value : flatten(ValueParser.parse(item, context))) {
        List<Expression> values =
            value instanceof Value.Characters(String bytes)
                ? bytes
                    .chars()
                    .<Expression>mapToObj(
                        it -> new Literal((Conversions.of(context).code(it) ^ mask) & 0xFF))
                    .toList()
                : List.of(value.whole(item, context).value());
        values.forEach(it -> add(item, it, 1, ByteOrder.LITTLE_ENDIAN, context));
      }
    }
  }

  private static void fill(Text place, long count, Expression value, Context context) {
    int mask = Conversions.of(context).mask;
    context.out.fill(
        place,
        new Literal(count),
        mask == 0 ? value : new Literal((known(place, value, 1, context) ^ mask) & 0xFF),
        1);
  }

  /** {@code !align MASK, WANTED[, FILL]} fills until the address has those bits. */
  private static void align(Statement statement, Context context) {
    List<Text> items = items(statement, 2, 3, context);
    long mask = ValueParser.decide(items.getFirst(), context);
    long wanted = ValueParser.decide(items.get(1), context);
    long address = Counter.here(context).now(statement.body(), context);
    long count =
        LongStream.range(0, 1 << 16)
            .filter(it -> ((address + it) & mask) == wanted)
            .findFirst()
            .orElseThrow(
                () ->
                    statement
                        .operands()
                        .mistake(AsmCode.OUT_OF_RANGE, "no address has these bits"));
    fill(
        statement.body(),
        count,
        items.size() > 2 ? number(items.getLast(), context) : USUAL_PADDING,
        context);
  }

  /** {@code !binary FILE[, SIZE[, SKIP]]}; zeros make up for a file that is too short. */
  private static void binary(Statement statement, Context context) {
    List<Text> items = context.operands(statement, 1, 3);
    byte[] file = context.files.binary(items.getFirst());
    long skip =
        items.size() > 2 && !items.get(2).isEmpty() ? ValueParser.decide(items.get(2), context) : 0;
    int from = Math.clamp(skip, 0, file.length);
    long size =
        items.size() > 1 && !items.get(1).isEmpty()
            ? ValueParser.decide(items.get(1), context)
            : file.length - from;
    if (skip < 0 || size < 0) {
      throw statement
          .operands()
          .mistake(AsmCode.OUT_OF_RANGE, "a size and an offset cannot be negative");
    }
    int taken = (int) Math.min(size, file.length - from);
    Conversions.of(context)
        .add(statement.body(), Arrays.copyOfRange(file, from, from + taken), context);
    fill(statement.body(), size - taken, Expression.ZERO, context);
  }
}
