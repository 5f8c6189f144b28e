package dev.opwright.isa.verify;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Simplifier;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Choice;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** One instruction for people: its bits, each operand's three forms, and what it does. */
public final class Explanation {
  private final Processor processor;
  private final Instruction instruction;
  private final Form form;
  private final long[] fields;
  private final List<Choice> choices;
  private final StringBuilder out = new StringBuilder();

  /** The bits of all words, each word's highest first. */
  private final StringBuilder digits = new StringBuilder();

  private Explanation(Processor processor, Instruction instruction) {
    this.processor = processor;
    this.instruction = instruction;
    this.form = instruction.form();
    this.fields = instruction.fields();
    this.choices = form.choices();
  }

  /** Explains an instruction that was decoded from {@code bytes}. */
  public static String of(Processor processor, Instruction instruction, byte[] bytes) {
    var explanation = new Explanation(processor, instruction);
    explanation.heading(bytes);
    explanation.diagram(bytes);
    explanation.operands();
    explanation.behaviour();
    return explanation.out.toString();
  }

  private void heading(byte[] bytes) {
    Variant.Origin origin = form.variant().origin();
    out.append(instruction.text()).append('\n');
    if (!origin.doc().isEmpty()) {
      out.append("  ").append(origin.doc()).append('\n');
    }
    out.append("  bytes     ").append(HexFormat.ofDelimiter(" ").formatHex(bytes)).append('\n');
    if (processor.description().code().cellBits() != Byte.SIZE) {
      out.append("  cells     ").append(cells(bytes)).append('\n');
    }
    out.append("  template  ").append(form).append("  (").append(origin.span()).append(")\n");
    Behaviour behaviour = form.behaviour();
    Behaviour.CycleRange cycles =
        behaviour == null ? null : processor.cycles(behaviour.withFields(fields), Exprs.TRUE);
    if (cycles != null && cycles.most() > 0) {
      out.append("  cycles    ").append(cycles.least());
      out.append(cycles.most() > cycles.least() ? " to " + cycles.most() : "").append('\n');
    }
  }

  private String cells(byte[] bytes) {
    var code = processor.description().code();
    var cells = new StringJoiner(" ");
    for (int at = 0; at < bytes.length; at += code.cellBytes()) {
      long cell = processor.layout().wordAt(bytes, at, code.cellBytes());
      cells.add(HexFormat.of().toHexDigits(cell, Math.ceilDiv(code.cellBits(), 4)));
    }
    return cells.toString();
  }

  /** One table for each word, with a column for each run of bits from one source. */
  private void diagram(byte[] bytes) {
    int offset = 0;
    var code = processor.description().code();
    for (Bits word : processor.layout().words(form.variant())) {
      int length = word.width() / code.cellBits() * code.cellBytes();
      List<List<String>> rows = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      int first = digits.length();
      for (int start = 0; start < word.width(); ) {
        String constant = constantAt(first + start);
        int end = start + 1;
        while (end < word.width()
            && continues(word.at(end - 1), word.at(end))
            && (word.at(end) >= 0 || constant.equals(constantAt(first + end)))) {
          end++;
        }
        for (int at = start; at < end; at++) {
          digits.append(processor.layout().bitOfWord(bytes, offset, length, word.width() - 1 - at));
        }
        rows.get(0).add(range(word.width() - 1 - start, word.width() - end));
        rows.get(1).add(digits.substring(first + start));
        rows.get(2).add(source(word.at(start), end - start, constant));
        start = end;
      }
      out.append('\n');
      table(rows, " | ");
      offset += length;
    }
  }

  /** What a constant bit is called: after the subrule whose variant it selects, if any. */
  private String constantAt(int position) {
    return choices.stream()
        .filter(choice -> choice.positions().contains(position))
        .map(Choice::name)
        .findFirst()
        .orElse("fixed");
  }

  private static boolean continues(int before, int source) {
    return source >= 0
        ? before == source + 1 && Bits.slotOf(before) == Bits.slotOf(source)
        : before < 0 && Math.min(before, Bits.ONE) == Math.min(source, Bits.ONE);
  }

  private static String range(int high, int low) {
    return high == low ? Integer.toString(high) : high + ".." + low;
  }

  private String source(int first, int count, String constant) {
    if (first < 0) {
      return first == Bits.IGNORED ? "ignored" : first == Bits.COMPUTED ? "computed" : constant;
    }
    int slot = Bits.slotOf(first);
    int high = Bits.bitOf(first);
    String part =
        count == form.operand(slot).width() ? "" : "[" + range(high, high - count + 1) + "]";
    return form.variant().slots().get(slot).name() + part;
  }

  private void operands() {
    var rows = new ArrayList<List<String>>();
    rows.add(List.of("operand", "field", "text", "value", "range"));
    int slot = 0;
    for (Choice choice : choices) {
      while (slot < choice.firstSlot()) {
        rows.add(row(slot++));
      }
      rows.add(row(choice));
    }
    while (slot < fields.length) {
      rows.add(row(slot++));
    }
    if (rows.size() > 1) {
      out.append('\n');
      table(rows, "   ");
    }
  }

  private List<String> row(int slot) {
    Operand operand = form.operand(slot);
    String field =
        operand.fields().size() > 1
            ? DescriptionChecks.fields(operand, fields[slot])
            : hex(fields[slot]);
    return List.of(
        form.variant().slots().get(slot).name(),
        field,
        text(slot),
        value(operand, fields[slot]),
        range(operand));
  }

  private List<String> row(Choice choice) {
    long field = 0;
    for (int position : choice.positions()) {
      field = field << 1 | (digits.charAt(position) - '0');
    }
    return List.of(
        choice.name(),
        choice.positions().isEmpty() ? "" : hex(field),
        choice.variant().spellings().getFirst().render(own -> text(choice.firstSlot() + own)),
        value(choice),
        "");
  }

  private String text(int slot) {
    var alone = new Spelling(List.of(new Spelling.Hole(slot)), null);
    return form.print(alone, fields, instruction.address());
  }

  private static String hex(long value) {
    return "0x" + Long.toHexString(value);
  }

  private Site site() {
    return new Site(instruction.address(), instruction.address() + form.cells());
  }

  private String value(Operand operand, long bits) {
    Expr value = operand.value();
    if (value != null) {
      return hex(Formulas.evaluate(value, bits, site().address(), site().next()));
    }
    if (!operand.meaning().limbs().isEmpty()) {
      return Objects.requireNonNullElse(
          BehaviourText.ofValue(operand.meaning(), it -> it.withFields(new long[] {bits})), "");
    }
    return value(operand.meaning().reading().withFields(new long[] {bits}).body());
  }

  private String value(Choice choice) {
    Meaning meaning = choice.variant().meaning();
    if (meaning == null || meaning.read().isEmpty() || !meaning.limbs().isEmpty()) {
      return "";
    }
    long[] own = Arrays.copyOfRange(fields, choice.firstSlot(), fields.length);
    return value(Form.bound(choice.variant(), meaning).withFields(own).body());
  }

  private static String value(List<Stmt> reading) {
    if (reading.size() == 1 && reading.getFirst() instanceof Stmt.Set(_, Expr place)) {
      return BehaviourText.of(place, _ -> "");
    }
    return BehaviourText.of(reading, _ -> "")
        .strip()
        .replace("\n", "; ")
        .replaceFirst("(^|(?<=; ))t0 = (?!.*; )", "");
  }

  private String range(Operand operand) {
    Written.Number number = operand.number();
    try {
      return number == null
          ? ""
          : processor
              .inverses()
              .ofText(operand, number)
              .legalValues()
              .describe(site(), number.style());
    } catch (Gates.TooHard _) {
      return "";
    }
  }

  private void behaviour() {
    Behaviour behaviour = form.behaviour();
    if (behaviour == null) {
      out.append("\n  The description gives it no behaviour.\n");
      return;
    }
    Span written = form.variant().origin().code();
    if (written != null) {
      out.append("\n  behaviour\n").append(written.text().indent(4));
    }
    Behaviour here =
        Simplifier.simplify(
            behaviour.withFields(fields),
            leaf ->
                leaf instanceof Expr.Address(int width, boolean next)
                    ? Exprs.constant(
                        width, (next ? site().next() : site().address()) & Type.mask(width))
                    : leaf);
    out.append("\n  with these operands\n")
        .append((here.body().isEmpty() ? "nothing" : here.toString()).indent(4));
  }

  private void table(List<List<String>> rows, String between) {
    for (List<String> row : rows) {
      var cells = new ArrayList<String>();
      for (String cell : row) {
        int column = cells.size();
        int width = rows.stream().mapToInt(other -> other.get(column).length()).max().orElse(0);
        cells.add(cell + " ".repeat(width - cell.length()));
      }
      out.append("  ").append(String.join(between, cells).stripTrailing()).append('\n');
    }
  }
}
