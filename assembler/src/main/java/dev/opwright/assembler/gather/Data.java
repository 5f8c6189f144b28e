package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Deferred;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Expression.Literal;
import dev.opwright.assembler.program.Expression.Position;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Tail;
import dev.opwright.assembler.program.Values;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Cells;
import dev.opwright.images.Symbol;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** The directives that give bytes or reserve room. */
final class Data {
  /** A longer run of one value is not spelled out until it is written. */
  private static final int MAX_SPELLED_OUT = 256;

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
    sections.pinned =
        gather.syntax.is(Dialect.GNU) || gather.syntax.is(Dialect.CA65) ? null : sections.here();
    for (Text item : items) {
      if (takesStrings && gather.strings.isString(item) && !isQuotedName(item, statement)) {
        int[] codes = gather.strings.codes(item);
        for (int at = 0; at < codes.length; at++) {
          boolean marked = directive == Directive.STRINGS_WITH_TOP_BIT && at == codes.length - 1;
          put(item, marked ? codes[at] | 0x80 : codes[at], width);
        }
        if (directive == Directive.STRINGS_WITH_ZERO && !zeroAtEnd) {
          put(item, 0, width);
        }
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

  void space(Statement statement) {
    List<Text> operands = gather.operands(statement, 1, 2);
    Expression value = operands.size() > 1 ? gather.parser.parse(operands.get(1)) : Expression.ZERO;
    run(statement, operands.getFirst(), value, 1);
  }

  /** {@code .fill COUNT, BYTES, VALUE} in GNU's dialect, and else {@code .fill COUNT, VALUE}. */
  void fill(Statement statement) {
    List<Text> operands = gather.operands(statement, 1, 3);
    if (!gather.syntax.is(Dialect.GNU) && operands.size() < 3) {
      space(statement);
      return;
    }
    long bytes = operands.size() > 1 ? gather.decide(operands.get(1), statement) : 1;
    if (bytes < 1 || bytes > 8) {
      throw operands.get(1).mistake(AsmCode.OUT_OF_RANGE, "a value has 1 to 8 bytes");
    }
    Expression value = operands.size() > 2 ? gather.parser.parse(operands.get(2)) : Expression.ZERO;
    run(statement, operands.getFirst(), value, Math.ceilDiv((int) bytes * 8, cells().bits()));
  }

  private void run(Statement statement, Text written, Expression value, int width) {
    Expression count = gather.parser.parse(written);
    long known = gather.evaluator.decide(count);
    if (gather.evaluator.hasValue()) {
      run(written, known, value, width);
      return;
    }
    if (!gather.syntax.is(Dialect.SJASMPLUS) && !gather.syntax.is(Dialect.GNU)) {
      gather.requireDefined(written, count, statement);
    }
    sections.end(new Tail.Fill(written, count, value, width));
  }

  void run(Text place, long count, Expression value, int width) {
    if (count >= 0 && count <= MAX_SPELLED_OUT && value.equals(Expression.ZERO)) {
      sections.reserve((int) count * width * sections.section().cellBytes, place, false);
      return;
    }
    var fill = new Tail.Fill(place, new Literal(count), value, width);
    boolean settled = sections.fragment().settled;
    fill.cells = fill.cellsFor(count);
    sections.end(fill).settled = settled;
  }

  /** {@code .comm NAME, SIZE[, ALIGNMENT]}: a variable among the zeros. */
  void common(Statement statement) {
    List<Text> operands = gather.operands(statement, 2, 3);
    long size = gather.decide(operands.get(1), statement);
    long alignment =
        operands.size() > 2
            ? gather.decide(operands.get(2), statement)
            : Math.min(16, Long.highestOneBit(size));
    String back = sections.name();
    sections.enter(".bss", null, null);
    try {
      gather.placement.align(
          new Tail.Align(statement.body(), Math.max(1, alignment), alignment, 0L));
      Name name = gather.definitions.label(operands.getFirst());
      name.kind = Symbol.Kind.OBJECT;
      name.size = new Literal(size);
      name.global |= statement.says("comm") && !gather.definitions.isDeclaredLocal(name);
      run(operands.get(1), size, Expression.ZERO, 1);
    } finally {
      sections.enter(back, null, null);
    }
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
