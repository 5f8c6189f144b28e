package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.model.Description;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The directives that give bytes. */
public final class Data {
  /** Bytes and strings. Where cells are wider, each takes a cell. */
  public static final Directive BYTES = of(new Values(Width.BYTE, Ending.NONE));

  public static final Directive ZERO_AFTER_EACH_STRING =
      of(new Values(Width.BYTE, Ending.ZERO_AFTER_EACH));
  public static final Directive ZERO_AT_END = of(new Values(Width.BYTE, Ending.ZERO_AT_END));
  public static final Directive TOP_BIT_ENDS_STRINGS = of(new Values(Width.BYTE, Ending.TOP_BIT));

  /** Bytes and strings, after a byte that holds their count. */
  public static final Directive COUNTED = of(Data::counted);

  public static final Directive WORDS = of(new Values(Width.WORD, Ending.NONE));
  public static final Directive CELLS = of(new Values(Width.CELL, Ending.NONE));
  public static final Directive FLOATS =
      of((statement, context) -> fractions(statement, context, 32));
  public static final Directive DOUBLES =
      of((statement, context) -> fractions(statement, context, 64));
  public static final Directive UNSIGNED_LEB128 =
      of((statement, context) -> leb128(statement, context, false));
  public static final Directive SIGNED_LEB128 =
      of((statement, context) -> leb128(statement, context, true));

  /**
   * {@code abyte OFFSET ITEM, ...} adds the offset to each byte, also as {@code dc} and {@code dz}.
   */
  public static final Directive SHIFTED = of(Data::shifted);

  /** {@code dg ..##..##}: one character for each bit, of which {@code . - _} are zeros. */
  public static final Directive PICTURE = of(Data::picture);

  /** Hex digits are stored bytes, whatever the width of a cell. */
  public static final Directive HEX = of(Data::hex);

  /** {@code incbin FILE[, SKIP[, COUNT]]}; negative numbers count from the end. */
  public static final Directive BINARY = of(Data::binary);

  public static final Directive CHARACTER_MAP = Directive.of(Data::mapCharacter);

  /** The bits of one item, or how to find them. */
  public record Width(int bits) {
    public static final Width BYTE = new Width(8);
    public static final Width WORD = new Width(-1);
    static final Width CELL = new Width(1);

    /** As many cells of the current section as hold them. */
    public int cells(Context context) {
      int cellBits = context.sections.cellBits();
      if (bits > 0) {
        return Math.ceilDiv(bits, cellBits);
      }
      Description description = context.processor.description();
      int stated = 8 * (int) description.section("assembly").number("word").orElse(0);
      boolean ofCode = context.sections.current().area().memory() == description.code();
      int usual =
          Math.max(
              cellBits > 8 ? 1 : 16,
              ofCode ? Math.min(32, description.instructions().unitBits()) : 0);
      return Math.ceilDiv(stated > 0 ? stated : usual, cellBits);
    }
  }

  private enum Ending {
    NONE,
    ZERO_AFTER_EACH,
    ZERO_AT_END,
    TOP_BIT
  }

  /**
   * A list of values. Where one takes no more room than a character, strings may stand among them.
   */
  record Values(Width width, Ending ending) implements Directive.Action {
    @Override
    public void run(Statement statement, Context context) {
      int cells = width.cells(context);
      boolean takesStrings =
          width == Width.BYTE
              || cells == Width.BYTE.cells(context) && !context.syntax.has(Feature.QUOTED_NAMES);
      for (Text item : context.list(statement)) {
        if (takesStrings && context.dialect.text(item, context) instanceof int[] codes) {
          for (int at = 0; at < codes.length; at++) {
            context.out.value(
                item,
                ending == Ending.TOP_BIT && at == codes.length - 1 ? codes[at] | 0x80 : codes[at],
                cells);
          }
          if (ending == Ending.ZERO_AFTER_EACH) {
            context.out.value(item, 0, cells);
          }
        } else {
          context.out.value(item, item.is("?") ? Expression.ZERO : context.parse(item), cells);
        }
      }
      if (ending == Ending.ZERO_AT_END) {
        context.out.value(statement.body(), 0, cells);
      }
    }
  }

  private record Guarded(Directive.Action list, BiPredicate<Statement, Context> guard)
      implements Directive.Action {
    @Override
    public void run(Statement statement, Context context) {
      if (guard.test(statement, context)) {
        list.run(statement, context);
      }
    }
  }

  private Data() {}

  /** A directive that gives data. */
  public static Directive of(Directive.Action action) {
    return Directive.of(action, Trait.DATA, Trait.NEUTRAL);
  }

  /** A directive that lists values, if its guard lets it. */
  public static Directive guarded(Directive list, BiPredicate<Statement, Context> guard) {
    return of(new Guarded(list.action(), guard));
  }

  /** Values of so many bits each, up to 64. */
  public static Directive bits(int bits) {
    return of(new Values(new Width(bits), Ending.NONE));
  }

  /** The cells of one value of a directive that lists values; 0 for any other directive. */
  public static int cellsOf(@Nullable Directive directive, Context context) {
    Directive.Action action = directive == null ? null : directive.action();
    return (action instanceof Guarded guarded ? guarded.list : action) instanceof Values values
            && values.ending == Ending.NONE
        ? values.width.cells(context)
        : 0;
  }

  /** For each item, the bytes that these operators take of it. */
  public static Directive parts(Operator... operators) {
    return of(
        (statement, context) -> {
          for (Text item : context.list(statement)) {
            Expression word = context.parse(item);
            for (Operator operator : operators) {
              context.out.value(item, new Prefix(operator, word), Width.BYTE.cells(context));
            }
          }
        });
  }

  private static void fractions(Statement statement, Context context, int bits) {
    for (Text item : context.list(statement)) {
      String digits = Numerals.fraction(item);
      // By way of a double, a float would be rounded twice.
      double value = bits == 32 ? Float.parseFloat(digits) : Double.parseDouble(digits);
      if (Double.isInfinite(value) && !digits.endsWith("Infinity")) {
        throw item.mistake(AsmCode.OUT_OF_RANGE, "this is too large for " + bits + " bits");
      }
      context.out.value(
          item,
          bits == 32 ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value),
          new Width(bits).cells(context));
    }
  }

  private static void shifted(Statement statement, Context context) {
    Text operands = statement.operands();
    int end = context.parser.endOfExpression(operands.chars(), operands.start(), operands.end());
    Text written = operands.part(operands.start(), end < 0 ? operands.end() : end);
    Expression offset = context.parse(written);
    Text list = operands.after(written.end());
    int cells = Width.BYTE.cells(context);
    for (Text item :
        context.syntax.split(list.first() == ',' ? list.after(list.start() + 1) : list)) {
      List<Expression> values = valuesOf(item, context::parse, context);
      for (int at = 0; at < values.size(); at++) {
        boolean marked =
            statement.says("abytec")
                && at == values.size() - 1
                && context.dialect.text(item, context) != null;
        Expression sum = new Prefix(Operator.LOW, new Infix(Operator.ADD, values.get(at), offset));
        context.out.value(
            item, marked ? new Infix(Operator.OR, sum, new Literal(0x80)) : sum, cells);
      }
    }
    if (statement.says("abytez")) {
      context.out.value(statement.body(), 0, cells);
    }
  }

  private static void counted(Statement statement, Context context) {
    List<Expression> values = valuesOf(context.list(statement), context);
    if (values.size() > 255) {
      throw statement.operands().mistake(AsmCode.OUT_OF_RANGE, "a byte counts up to 255 values");
    }
    context.out.value(statement.body(), values.size(), Width.BYTE.cells(context));
    values.forEach(it -> context.out.value(statement.body(), it, Width.BYTE.cells(context)));
  }

  static List<Expression> valuesOf(List<Text> items, Context context) {
    return items.stream().flatMap(it -> valuesOf(it, context::parse, context).stream()).toList();
  }

  private static void picture(Statement statement, Context context) {
    Text operands = statement.operands();
    String bits = context.strings.plain(operands).replaceAll("\\s", "");
    if (bits.isEmpty() || bits.length() % 8 != 0) {
      throw operands.mistake(AsmCode.SYNTAX, "expected eight characters for each byte");
    }
    String digits = bits.replaceAll("[^._-]", "1").replaceAll("[._-]", "0");
    for (int at = 0; at + 8 <= digits.length(); at += 8) {
      context.out.value(
          operands, Integer.parseInt(digits, at, at + 8, 2), Width.BYTE.cells(context));
    }
  }

  /** The codes of an item that is a string; otherwise the item as one expression. */
  static List<Expression> valuesOf(Text item, Function<Text, Expression> parser, Context context) {
    return context.dialect.text(item, context) instanceof int[] codes
        ? Arrays.stream(codes).<Expression>mapToObj(Literal::new).toList()
        : List.of(parser.apply(item));
  }

  private static void leb128(Statement statement, Context context, boolean signed) {
    for (Text item : context.list(statement)) {
      if (context.sections.cellBits() != 8) {
        throw item.mistake(AsmCode.OUT_OF_RANGE, "LEB128 needs a memory of bytes");
      }
      context.out.tail(new Tail.Leb128(item, context.parse(item), signed));
    }
  }

  private static void hex(Statement statement, Context context) {
    var bytes = new ByteArrayOutputStream();
    context
        .list(statement)
        .forEach(item -> bytes.writeBytes(hexBytes(item, context.strings.plain(item))));
    context.out.bytes(statement.operands(), bytes.toByteArray());
  }

  static byte[] hexBytes(Text place, String digits) {
    try {
      return HexFormat.of().parseHex(digits.replaceAll("\\s", ""));
    } catch (IllegalArgumentException _) {
      throw place.mistake(AsmCode.SYNTAX, "expected pairs of hex digits");
    }
  }

  private static void binary(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 3);
    byte[] bytes = context.files.binary(operands.getFirst());
    long skip =
        operands.size() > 1 && !operands.get(1).isEmpty()
            ? context.decide(operands.get(1), statement)
            : 0;
    long from = skip < 0 ? bytes.length + skip : skip;
    long count =
        operands.size() > 2 ? context.decide(operands.get(2), statement) : bytes.length - from;
    includeRange(statement, bytes, from, count < 0 ? bytes.length + count : from + count, context);
  }

  public static void includeRange(
      Statement statement, byte[] file, long from, long to, Context context) {
    if (from < 0 || to < from || to > file.length) {
      throw statement
          .operands()
          .mistake(
              AsmCode.OUT_OF_RANGE,
              "this range is not within the file's " + file.length + " bytes");
    }
    context.out.bytes(statement.body(), Arrays.copyOfRange(file, (int) from, (int) to));
  }

  private static void mapCharacter(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 2, 2);
    Text from = operands.getFirst();
    String quoted = context.strings.isString(from) ? context.strings.plain(from) : "";
    long character = quoted.length() == 1 ? quoted.charAt(0) : context.decide(from, statement);
    long code = context.decide(operands.getLast(), statement);
    if (character >>> 21 != 0 || code != (int) code) {
      throw statement.operands().mistake(AsmCode.OUT_OF_RANGE, "expected a character and its code");
    }
    context.strings.map((int) character, (int) code);
  }
}
