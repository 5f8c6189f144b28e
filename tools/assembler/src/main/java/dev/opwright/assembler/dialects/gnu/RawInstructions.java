package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Section.Fact;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** {@code .insn}: an instruction given as a number, or by the fields of a described format. */
final class RawInstructions {
  private static final Pattern FIELD =
      Pattern.compile("([A-Za-z]\\w*)? ?((?:(?:\\d\\d?(?:\\.\\.\\d\\d?)?|_) ?)+)");

  private final Context context;
  private final dev.opwright.isa.model.Section facts;
  private final Statement statement;

  /** The bits that are known by now, and those that wait for names. */
  private long known;

  private Expression open = Expression.ZERO;
  private int bits;

  RawInstructions(Statement statement, Context context) {
    this.context = context;
    this.statement = statement;
    this.facts = context.processor.description().section("gnu");
  }

  void read() {
    if (facts.facts("lengths").isEmpty()) {
      throw statement.lacking(
          "the description's `gnu` section has no `lengths`; use `.4byte` or its kin");
    }
    Text word = context.syntax.firstWord(statement.operands());
    List<Text> given = context.syntax.split(statement.operands().after(word.end()));
    var counts = new TreeSet<Integer>();
    for (String key : List.of("formats", "short_formats")) {
      for (String format : facts.texts(key)) {
        String[] parts = format.split(" ", 2);
        List<String> fields = List.of(parts[parts.length - 1].split(", *"));
        if (Arrays.stream(parts[0].split("\\|")).noneMatch(word::is)) {
          continue;
        } else if (fields.size() == given.size()) {
          for (int at = 0; at < fields.size(); at++) {
            operand(fields.get(at), given.get(at));
          }
          emit(Math.ceilDiv(bits, 8));
          return;
        }
        counts.add(fields.size());
      }
    }
    if (!counts.isEmpty()) {
      throw statement
          .operands()
          .mistake(
              AsmCode.SYNTAX,
              "the format "
                  + word.quoted()
                  + " takes "
                  + counts.stream().map(String::valueOf).collect(Collectors.joining(" or "))
                  + " operands");
    } else if (!given.isEmpty() && context.syntax.isWord(given.getFirst().first())) {
      throw word.mistake(
          AsmCode.UNSUPPORTED,
          "this processor has no format " + word.quoted(),
          "write the instruction as one number");
    }
    List<Text> operands = context.operands(statement, 1, 2);
    known = context.decide(operands.getLast(), statement);
    emit(operands.size() > 1 ? context.decide(operands.getFirst(), statement) : length());
  }

  /** The bytes that an instruction with these bits has. */
  private long length() {
    long[] rules =
        facts.facts("lengths").stream().mapToLong(it -> ((Fact.Number) it).value()).toArray();
    for (int at = 0; at < rules.length; at += 3) {
      if ((known & rules[at]) == rules[at + 1]) {
        return rules[at + 2];
      }
    }
    return 0;
  }

  private void emit(long length) {
    if (length != length() || length < 8 && known >>> 8 * length != 0 || length == 0) {
      throw statement
          .operands()
          .mistake(AsmCode.OUT_OF_RANGE, "these bits are no instruction of " + length + " bytes");
    }
    int cells = GnuData.cells(8 * (int) length, context);
    if (open.equals(Expression.ZERO)) {
      byte[] bytes = new byte[cells * context.sections.current().cellBytes()];
      context.sections.current().area().put(bytes, 0, cells, known);
      context.out.code(statement.body(), bytes);
    } else {
      context.out.value(statement.body(), new Infix(Operator.OR, open, new Literal(known)), cells);
    }
  }

  /** One field, or two in the shape {@code offset(base)}. */
  private void operand(String described, Text written) {
    String[] fields = described.split(" *[()]");
    int base = written.chars().lastIndexOf('(', written.end() - 1);
    if (fields.length == 1) {
      field(described, written);
    } else if (base < written.start() || written.at(written.end() - 1) != ')') {
      throw written.mistake(AsmCode.SYNTAX, "expected an offset, and a register in parentheses");
    } else {
      field(fields[1], written.trimmed(base + 1, written.end() - 1));
      if (base > written.start()) {
        field(fields[0], written.trimmed(written.start(), base));
      }
    }
  }

  private void field(String described, Text written) {
    Matcher parts = FIELD.matcher(described);
    if (!parts.matches()) {
      throw written.mistake(
          AsmCode.BAD_SETTING,
          "the description's field `" + described + "` is malformed",
          "write a kind and bits, as in `signed 31..25 11..7`");
    }
    // Where each bit of the value goes, the highest first; -1 if it must be zero.
    var places = new ArrayList<Integer>();
    for (String range : parts.group(2).replace("_", "-1").split(" ")) {
      String[] ends = range.split("\\.\\.");
      for (int bit = Integer.parseInt(ends[0]);
          bit >= Integer.parseInt(ends[ends.length - 1]);
          bit--) {
        places.add(bit);
        bits = Math.max(bits, bit + 1);
      }
    }
    String kind = Objects.requireNonNullElse(parts.group(1), "");
    Expression value =
        switch (kind) {
          case "", "signed" -> number(written);
          case "relative" ->
              new Infix(Operator.SUBTRACT, context.parse(written), context.sections.here());
          default -> new Literal(register(kind, written));
        };
    place(value, places.reversed(), kind.equals("signed") || kind.equals("relative"), written);
  }

  private void place(Expression given, List<Integer> places, boolean signed, Text written) {
    Expression value = Reservations.count(given, context);
    value = context.evaluator.isFinal() ? value : given;
    long free = 0;
    for (int bit = 0; bit < places.size(); bit++) {
      if (places.get(bit) < 0) {
        continue;
      } else if (value instanceof Literal(long number)) {
        known |= (number >> bit & 1) << places.get(bit);
      } else {
        Expression one =
            new Infix(
                Operator.AND,
                new Infix(Operator.SHIFT_RIGHT, value, new Literal(bit)),
                new Literal(1));
        open =
            new Infix(
                Operator.OR,
                open,
                new Infix(Operator.SHIFT_LEFT, one, new Literal(places.get(bit))));
      }
      free |= 1L << bit;
    }
    Expression unsigned =
        new Infix(Operator.ADD, value, new Literal(signed ? 1L << places.size() - 1 : 0));
    GnuData.require(
        written,
        new Prefix(Operator.NOT, new Infix(Operator.AND, unsigned, new Literal(~free))),
        "this does not fit in its field of " + places.size() + " bits",
        context);
  }

  private Expression number(Text written) {
    List<Fact> names = facts.facts("field_names");
    int at = names.indexOf(new Fact.Text(written.toString()));
    return at < 0 ? context.parse(written) : new Literal(((Fact.Number) names.get(at + 1)).value());
  }

  /** The bits of one of the description's operands, by any of its spellings. */
  private long register(String kind, Text written) {
    for (Operand operand : context.processor.description().instructions().operands()) {
      for (long value = 0;
          operand.name().equals(kind) && operand.width() <= 8 && value < 1L << operand.width();
          value++) {
        for (Written way : operand.written()) {
          String spelling =
              switch (way) {
                case Written.Names names -> names.byBits().get(value);
                case Written.Members members -> members.text(value);
                case Written.Number number ->
                    number.before()
                        + Formulas.evaluate(number.shown(), new long[] {value}, 0, 0)
                        + number.after();
              };
          if (spelling != null && written.is(spelling)) {
            return value;
          }
        }
      }
    }
    throw written.mistake(
        AsmCode.NO_SUCH_FORM, written.quoted() + " is no register that this field can hold");
  }
}
