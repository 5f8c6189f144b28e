package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Expression.Literal;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Tail;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import java.util.List;

/** The directives that reserve room, or fill it with one value. */
final class Reservations {
  /** A longer run of one value is not spelled out until it is written. */
  private static final int MAX_SPELLED_OUT = 256;

  private final Gather gather;
  private final Sections sections;

  Reservations(Gather gather, Sections sections) {
    this.gather = gather;
    this.sections = sections;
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
    run(
        statement,
        operands.getFirst(),
        value,
        Math.ceilDiv((int) bytes * 8, sections.section().area.cells().bits()));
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
}
