package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Expression.Position;
import dev.opwright.assembler.program.Probe;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Unit;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The statements of a test that act on the running machine. */
final class Tests {
  static final String SECTION = "!test";

  private final Gather gather;
  private final Program program;
  private boolean probing;

  Tests(Gather gather, Program program) {
    this.gather = gather;
    this.program = program;
  }

  boolean isOpen() {
    return gather.names.unit != null && gather.names.unit.kind == Unit.Kind.TEST;
  }

  /** Whether expressions may name the machine's state. */
  boolean isProbing() {
    return probing;
  }

  /** A register, a flag or the cycles; null for any other word, and outside a probe. */
  @Nullable Expression state(String word) {
    if (!probing) {
      return null;
    } else if (word.equalsIgnoreCase("cycles")) {
      return new Expression.Cycles();
    }
    Place place = program.processor.stateNames().find(word);
    // A label of the program comes before a register that programs cannot name, such as a latch.
    boolean isLabel =
        place != null
            && !program.processor.matcher().spells(word)
            && gather.names.peek(word).resolved().isDefined();
    return place == null || isLabel ? null : new Expression.State(place);
  }

  @Nullable Memory memory(String word) {
    return program.description.state().memories().stream()
        .filter(it -> probing && it.name().equalsIgnoreCase(word))
        .findFirst()
        .orElse(null);
  }

  /** The memory that brackets alone mean: the first that holds no code, if there is one. */
  Memory dataMemory() {
    Memory code = program.description.code();
    return program.description.state().memories().stream()
        .filter(it -> !it.ports() && !it.equals(code))
        .findFirst()
        .orElse(code);
  }

  private Expression parse(Text text) {
    probing = true;
    try {
      return gather.parser.parse(text);
    } finally {
      probing = false;
    }
  }

  void check(Text condition, @Nullable String message) {
    Expression parsed = parse(condition);
    add(new Probe.Check(condition, reserve(condition), parsed, message));
  }

  /** {@code !set TARGET = VALUE, ...}. */
  void set(Statement statement) {
    Text operands = statement.operands();
    int equals = operands.chars().indexOf('=', operands.start(), operands.end());
    Text written = operands.trimmed(operands.start(), equals < 0 ? operands.end() : equals);
    Expression target = equals < 0 ? null : parse(written);
    boolean isMemory = target instanceof Expression.Contents;
    if (target == null
        || !(isMemory
            || target instanceof Expression.State
            || target instanceof Expression.Cycles)) {
      throw written.mistake(
          AsmCode.SYNTAX,
          "expected a register, a flag, `cycles` or `[address]`, and then `=`",
          Suggestions.didYouMean(written.toString(), program.processor.stateNames().all()));
    }
    var values = new ArrayList<Expression>();
    for (Text item : gather.syntax.split(operands.after(equals + 1))) {
      values.addAll(isMemory ? gather.data.valuesOf(item, this::parse) : List.of(parse(item)));
    }
    if (values.isEmpty() || values.size() > 1 && !isMemory) {
      throw operands.mistake(
          AsmCode.SYNTAX, "expected one value after `=`; only memory takes several");
    }
    add(new Probe.Setting(operands, reserve(operands), target, values));
  }

  void end(Statement statement) {
    gather.sections.enter(SECTION, null, null);
    add(new Probe.End(statement.body(), reserve(statement.body())));
  }

  private Position reserve(Text place) {
    Position position = gather.sections.here();
    gather.sections.reserve(program.processor.layout().unitBytes(), place, false);
    return position;
  }

  private void add(Probe probe) {
    Objects.requireNonNull(gather.names.unit).probes.add(probe);
  }
}
