package dev.opwright.assembler.dialects.sjasmplus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.assembler.directives.Destinations;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.List;

/** The operands of a line that writes a file. Their values are needed only once all is linked. */
final class Arguments {
  private final List<Text> written;
  private final List<Expression> values = new ArrayList<>();

  Arguments(List<Text> written, Context context) {
    this.written = written;
    written.forEach(it -> values.add(it.isEmpty() ? Expression.ZERO : context.parse(it)));
  }

  /** Those of a statement after the first so many, which are no numbers. */
  static Arguments after(int skipped, Statement statement, int least, int most, Context context) {
    List<Text> all = context.operands(statement, skipped + least, skipped + most);
    all.subList(skipped, skipped + least).stream().filter(Text::isEmpty).forEach(context::parse);
    return new Arguments(all.subList(skipped, all.size()), context);
  }

  /** The file that a statement names first. */
  static String file(Statement statement, Context context) {
    return Destinations.outputName(context.list(joined(statement, context)).getFirst(), context);
  }

  /** The statement with one string for a first operand such as {@code "a" .. '.bin'}. */
  static Statement joined(Statement statement, Context context) {
    Text name = context.list(statement).getFirst();
    if (context.strings.isString(name)
        || !(context.dialect.text(name, context) instanceof int[] codes)) {
      return statement;
    }
    var rewriting = new Rewriting(statement.body());
    rewriting.replace(
        name.start(),
        name.end(),
        "\"" + new String(new String(codes, 0, codes.length).getBytes(ISO_8859_1), UTF_8) + "\"");
    Text body = rewriting.result().after(0);
    return new Statement(
        null, false, body, body.start() + statement.wordEnd() - statement.body().start(), null, -1);
  }

  /**
   * The statement with its first operand word as its own, as {@code OPEN} in {@code SAVENEX OPEN}.
   */
  static Statement subcommand(Statement statement, Context context) {
    Text rest = statement.operands();
    return new Statement(null, false, rest, context.syntax.firstWord(rest).end(), null, -1);
  }

  int count() {
    return written.size();
  }

  boolean has(int index) {
    return index < written.size() && !written.get(index).isEmpty();
  }

  int get(int index, int least, int most, Session session) {
    long value = session.linked.value(written.get(index), values.get(index));
    if (value < least || value > most) {
      throw written
          .get(index)
          .mistake(
              AsmCode.OUT_OF_RANGE,
              "expected a value from %s to %s, not %s"
                  .formatted(
                      Arithmetic.show(least), Arithmetic.show(most), Arithmetic.show(value)));
    }
    return (int) value;
  }

  /** An optional one, from 0 on. */
  int or(int index, int otherwise, int most, Session session) {
    return has(index) ? get(index, 0, most, session) : otherwise;
  }

  int address(int index, Session session) {
    return get(index, 0, 0xFFFF, session);
  }

  /** The memory from the address at an index, for the length that follows it. */
  byte[] block(int index, Session session) {
    int address = address(index, session);
    return session.read(address, get(index + 1, 0, 0x10000 - address, session));
  }
}
