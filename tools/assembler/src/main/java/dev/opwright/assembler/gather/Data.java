package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Deferred;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Expression.Literal;
import dev.opwright.assembler.program.Expression.Position;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Operator;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Tail;
import dev.opwright.assembler.program.Values;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Cells;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The directives that give bytes. */
final class Data {

  private final Gather gather;
  private final Sections sections;
  private final Program program;

  Data(Gather gather, Sections sections, Program program) {
    this.gather = gather;
    this.sections = sections;
    this.program = program;
  }

  private Cells cells() {
    return sections.section().area.cells();
  }

  /** The cells of one item of a directive. */
  int width(Directive directive) {
    int cellBits = cells().bits();
    if (directive == Directive.BYTE) {
      return Math.ceilDiv(8, cellBits);
    }
    int usualWord =
        Math.max(
            cellBits > 8 ? 0 : 16, Math.min(32, program.description.instructions().unitBits()));
    long wordBytes = program.description.section("assembly").number("word").orElse(0);
    boolean ofCode = sections.section().area.memory() == program.description.code();
    int bits =
        switch (directive) {
          case CELL -> cellBits;
          case WORD ->
              wordBytes > 0 && wordBytes <= 8
                  ? (int) wordBytes * 8
                  : ofCode ? usualWord : cellBits > 8 ? cellBits : 16;
          case TWO_BYTES -> 16;
          case THREE_BYTES -> 24;
          case FOUR_BYTES, FLOAT -> 32;
          case DOUBLE_WORD -> gather.syntax.is(Dialect.GNU) ? 64 : 32;
          case EIGHT_BYTES, DOUBLE -> 64;
          default -> 8;
        };
    return Math.ceilDiv(bits, cellBits);
  }

  void list(Statement statement, Directive directive) {
    int width = width(directive);
    List<Text> items =
        gather.operands(statement, gather.syntax.is(Dialect.GNU) ? 0 : 1, Integer.MAX_VALUE);
    boolean takesStrings = width == width(Directive.BYTE);
    boolean zeroAtEnd =
        directive == Directive.BYTES_THEN_ZERO
            || directive == Directive.STRINGS_WITH_ZERO && gather.syntax.is(Dialect.SJASMPLUS);
    pin();
    for (Text item : items) {
      if (takesStrings && gather.strings.isString(item) && !isQuotedName(item, statement)) {
        string(
            item,
            directive == Directive.STRINGS_WITH_TOP_BIT,
            directive == Directive.STRINGS_WITH_ZERO && !zeroAtEnd);
      } else if (takesStrings && joinedStrings(item) instanceof List<Text> parts) {
        parts.forEach(part -> string(part, false, false));
        if (directive == Directive.STRINGS_WITH_ZERO) {
          put(item, 0, width);
        }
      } else if (takesStrings && hasSuffix(item)) {
        boolean zero = item.at(item.end() - 1) == 'Z';
        string(item.part(item.start(), item.end() - 1), !zero, zero);
      } else if (directive == Directive.FLOAT || directive == Directive.DOUBLE) {
        double value = fraction(item);
        put(
            item,
            directive == Directive.FLOAT
                ? Float.floatToIntBits((float) value)
                : Double.doubleToLongBits(value),
            width);
      } else {
        value(item, item.is("?") ? Expression.ZERO : gather.parser.parse(item), width);
      }
    }
    if (zeroAtEnd) {
      put(statement.body(), 0, width);
    }
  }

  private void pin() {
    sections.pinned =
        gather.syntax.is(Dialect.GNU) || gather.syntax.is(Dialect.CA65) ? null : sections.here();
  }

  private void string(Text literal, boolean marksLast, boolean addsZero) {
    int width = width(Directive.BYTE);
    int[] codes = gather.strings.codes(literal);
    for (int at = 0; at < codes.length; at++) {
      put(literal, marksLast && at == codes.length - 1 ? codes[at] | 0x80 : codes[at], width);
    }
    if (addsZero) {
      put(literal, 0, width);
    }
  }

  /** In GNU's dialect, strings side by side are one, as in C. Null for anything else. */
  private @Nullable List<Text> joinedStrings(Text item) {
    if (item.first() != '"' || !gather.syntax.is(Dialect.GNU)) {
      return null;
    }
    var parts = new ArrayList<Text>();
    for (Text rest = item; !rest.isEmpty(); rest = rest.after(parts.getLast().end())) {
      int end = gather.syntax.endOfString(rest.chars(), rest.start(), rest.end());
      if (end < 0) {
        return null;
      }
      parts.add(rest.part(rest.start(), end));
    }
    return parts.size() > 1 ? parts : null;
  }

  /**
   * In sjasmplus, {@code "text"Z} is as with {@code dz}, and {@code "text"C} as with {@code dc}.
   */
  private boolean hasSuffix(Text item) {
    return gather.syntax.is(Dialect.SJASMPLUS)
        && !item.isEmpty()
        && "ZC".indexOf(item.at(item.end() - 1)) >= 0
        && gather.strings.isString(item.part(item.start(), item.end() - 1));
  }

  /**
   * {@code abyte OFFSET ITEM, ...} adds the offset to each byte, also as {@code dc} and {@code dz}.
   */
  void shifted(Statement statement) {
    Text operands = statement.operands();
    int end = gather.parser.endOfExpression(operands.chars(), operands.start(), operands.end());
    Text written = operands.part(operands.start(), end < 0 ? operands.end() : end);
    Expression offset = gather.parser.parse(written);
    Text list = operands.after(written.end());
    int width = width(Directive.BYTE);
    pin();
    for (Text item :
        gather.syntax.split(list.first() == ',' ? list.after(list.start() + 1) : list)) {
      List<Expression> values = valuesOf(item, gather.parser::parse);
      for (int at = 0; at < values.size(); at++) {
        boolean marked =
            statement.says("abytec") && at == values.size() - 1 && gather.strings.isString(item);
        Expression sum = new Expression.Infix(Operator.ADD, values.get(at), offset);
        Expression cut = new Expression.Prefix(Operator.LOW, sum);
        value(
            item, marked ? new Expression.Infix(Operator.OR, cut, new Literal(0x80)) : cut, width);
      }
    }
    if (statement.says("abytez")) {
      put(statement.body(), 0, width);
    }
  }

  /** The lower bytes of some words, their upper bytes, or both with the upper one first. */
  void partsOfWords(Statement statement) {
    pin();
    for (Text item : gather.operands(statement, 1, Integer.MAX_VALUE)) {
      Expression word = gather.parser.parse(item);
      if (!statement.says("lobytes")) {
        value(item, new Expression.Prefix(Operator.HIGH, word), width(Directive.BYTE));
      }
      if (!statement.says("hibytes")) {
        value(item, new Expression.Prefix(Operator.LOW, word), width(Directive.BYTE));
      }
    }
  }

  /** {@code dg ..##..##}: one character for each bit, of which {@code . - _} are zeros. */
  void picture(Statement statement) {
    Text operands = statement.operands();
    String bits = gather.strings.plain(operands).replaceAll("\\s", "");
    if (bits.isEmpty() || bits.length() % 8 != 0) {
      throw operands.mistake(AsmCode.SYNTAX, "expected eight characters for each byte");
    }
    String digits = bits.replaceAll("[^._-]", "1").replaceAll("[._-]", "0");
    for (int at = 0; at + 8 <= digits.length(); at += 8) {
      put(operands, Integer.parseInt(digits, at, at + 8, 2), width(Directive.BYTE));
    }
  }

  /** Where a word is one cell, GNU's {@code .2byte "name"} is still an address. */
  private boolean isQuotedName(Text item, Statement statement) {
    return gather.syntax.is(Dialect.GNU)
        && item.first() == '"'
        && Objects.requireNonNull(statement.directive()).compareTo(Directive.CELL) >= 0
        && statement.directive().compareTo(Directive.EIGHT_BYTES) <= 0;
  }

  /** The codes of an item that is a string; otherwise the item as one expression. */
  List<Expression> valuesOf(Text item, Function<Text, Expression> parser) {
    return gather.strings.isString(item)
        ? Arrays.stream(gather.strings.codes(item)).<Expression>mapToObj(Literal::new).toList()
        : List.of(parser.apply(item));
  }

  static double fraction(Text written) {
    try {
      return Double.parseDouble(written.toString().replace(" ", ""));
    } catch (NumberFormatException _) {
      throw written.mistake(AsmCode.SYNTAX, "expected a decimal fraction, such as 1.5e3");
    }
  }

  void value(Text place, Expression expression, int width) {
    long value = gather.evaluator.evaluate(expression);
    if (gather.evaluator.isFinal()) {
      put(place, value, width);
    } else {
      int position = sections.reserve(width * sections.section().cellBytes, place, false);
      program.deferred.add(
          new Deferred.Data(sections.fragment(), position, width, place, expression));
    }
  }

  private void put(Text place, long value, int width) {
    Cells cells = cells();
    warnIfCut(place, value, width * cells.bits());
    int position = sections.reserve(width * cells.bytes(), place, false);
    Values.put(cells, program.bytes, position, width, value);
  }

  void warnIfCut(Text place, long value, int bits) {
    if (!Values.fits(value, bits, program.dialect)) {
      gather.report(place.finding(AsmCode.TRUNCATED, Values.truncation(value, bits)));
    }
  }

  void leb128(Statement statement, boolean signed) {
    for (Text item : gather.operands(statement, 1, Integer.MAX_VALUE)) {
      requireWholeCells(item, 1);
      sections.end(new Tail.Leb128(item, gather.parser.parse(item), signed));
    }
  }

  /** Hex digits are stored bytes, whatever the width of a cell. */
  void hex(Statement statement) {
    var bytes = new ByteArrayOutputStream();
    for (Text item : gather.operands(statement, 1, Integer.MAX_VALUE)) {
      bytes.writeBytes(hexBytes(item, gather.strings.plain(item)));
    }
    requireWholeCells(statement.operands(), bytes.size());
    sections.add(bytes.toByteArray(), statement.body(), false);
  }

  static byte[] hexBytes(Text place, String digits) {
    try {
      return HexFormat.of().parseHex(digits.replaceAll("\\s", ""));
    } catch (IllegalArgumentException _) {
      throw place.mistake(AsmCode.SYNTAX, "expected pairs of hex digits");
    }
  }

  private void requireWholeCells(Text place, long bytes) {
    if (bytes % sections.section().cellBytes != 0) {
      throw place.mistake(
          AsmCode.OUT_OF_RANGE,
          "%d bytes are no whole number of %d-bit cells".formatted(bytes, cells().bits()));
    }
  }

  /** {@code incbin FILE[, SKIP[, COUNT]]}; negative numbers count from the end. */
  void binary(Statement statement) {
    List<Text> operands = gather.operands(statement, 1, 3);
    byte[] bytes = gather.files.binary(operands.getFirst());
    long skip = operands.size() > 1 ? gather.decide(operands.get(1), statement) : 0;
    long from = skip < 0 ? bytes.length + skip : skip;
    long count =
        operands.size() > 2 ? gather.decide(operands.get(2), statement) : bytes.length - from;
    long to = count < 0 ? bytes.length + count : from + count;
    if (from < 0 || to < from || to > bytes.length) {
      throw statement
          .operands()
          .mistake(
              AsmCode.OUT_OF_RANGE,
              "this range is not within the file's " + bytes.length + " bytes");
    }
    requireWholeCells(operands.getFirst(), to - from);
    int position = sections.reserve((int) (to - from), statement.body(), false);
    System.arraycopy(bytes, (int) from, program.bytes, position, (int) (to - from));
  }

  /** Gives a label the size of what its line has added. */
  void measure(Name label) {
    sections.pinned = null;
    if (label.definition instanceof Position start) {
      Fragment fragment = start.fragment();
      long end =
          fragment.tail instanceof Tail.Fill fill && !(fill.count instanceof Literal)
              ? -1
              : fragment.cells();
      label.size = end < 0 ? null : new Literal(end - start.offset());
    }
  }
}
