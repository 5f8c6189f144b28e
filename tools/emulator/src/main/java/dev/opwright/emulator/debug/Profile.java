package dev.opwright.emulator.debug;

import dev.opwright.emulator.Symbols;
import dev.opwright.emulator.Tracer;
import dev.opwright.images.SourceLine;
import dev.opwright.images.Symbol;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Adds up where a run spends its cycles, and which instructions it executes. */
public final class Profile implements Tracer {
  /** The steps and cycles that fall under one name. */
  public record Row(String name, long steps, long cycles) {}

  private static final class Count {
    long steps;
    long cycles;

    void add(long more) {
      steps++;
      cycles += more;
    }
  }

  private static final String NO_LINE = "(no line)";

  private final Symbols symbols;
  private final Map<Long, Count> byAddress = new HashMap<>();
  private final Map<Form, Count> byForm = new IdentityHashMap<>();
  private final Map<String, Count> others = new HashMap<>();

  public Profile(Symbols symbols) {
    this.symbols = symbols;
  }

  @Override
  public void executed(long address, @Nullable Instruction instruction, long cycles) {
    if (instruction == null) {
      other("(illegal)", address, cycles);
    } else {
      byAddress.computeIfAbsent(address, _ -> new Count()).add(cycles);
      byForm.computeIfAbsent(instruction.form(), _ -> new Count()).add(cycles);
    }
  }

  @Override
  public void interrupted(long address, String name, long cycles) {
    other("(interrupt " + name + ")", address, cycles);
  }

  @Override
  public void waited(long address, long cycles) {
    other("(wait)", address, cycles);
  }

  @Override
  public void intercepted(long address, long cycles) {
    other("(host)", address, cycles);
  }

  private void other(String name, long address, long cycles) {
    byAddress.computeIfAbsent(address, _ -> new Count()).add(cycles);
    others.computeIfAbsent(name, _ -> new Count()).add(cycles);
  }

  /** The most cycles first. Code with no symbol below it goes by its own address. */
  public List<Row> bySymbol() {
    var rows = new HashMap<String, Row>();
    byAddress.forEach(
        (address, count) -> {
          Symbol symbol = symbols.nearest(address);
          add(rows, symbol == null ? symbols.describe(address) : symbol.name(), count);
        });
    return sorted(rows, Row::cycles);
  }

  /** By source line, the most cycles first. It is empty if no line is known. */
  public List<Row> byLine() {
    var rows = new HashMap<String, Row>();
    byAddress.forEach(
        (address, count) ->
            add(rows, symbols.line(address).map(SourceLine::toString).orElse(NO_LINE), count));
    return rows.keySet().stream().allMatch(NO_LINE::equals) ? List.of() : sorted(rows, Row::cycles);
  }

  /** By the first word of each instruction's spelling, the most steps first. */
  public List<Row> byMnemonic() {
    var rows = new HashMap<String, Row>();
    byForm.forEach((form, count) -> add(rows, form.toString().split(" ", 2)[0], count));
    others.forEach((name, count) -> add(rows, name, count));
    return sorted(rows, Row::steps);
  }

  private static void add(Map<String, Row> rows, String name, Count count) {
    rows.merge(
        name,
        new Row(name, count.steps, count.cycles),
        (a, b) -> new Row(name, a.steps + b.steps, a.cycles + b.cycles));
  }

  private static List<Row> sorted(Map<String, Row> rows, ToLongFunction<Row> weight) {
    return rows.values().stream()
        .sorted(Comparator.comparingLong(weight).reversed().thenComparing(Row::name))
        .toList();
  }
}
