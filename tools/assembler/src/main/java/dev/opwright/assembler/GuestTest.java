package dev.opwright.assembler;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.emit.Assertions;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Evaluator;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Code;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Span;
import dev.opwright.images.Image;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One {@code !test} block, assembled. A runner loads the program and {@link #code}, starts at
 * {@link #start}, and calls {@link #perform} whenever it reaches one of the {@link #stops}.
 */
public final class GuestTest {
  /**
   * What a stop gave.
   *
   * @param next where to go on; empty at the end of the test
   */
  public record Step(Optional<Diagnostic> failure, OptionalLong next) {}

  private final Layout layout;
  private final Evaluator evaluator;
  private final Unit unit;
  private final Image code;
  private final Map<Long, Request.Probe> probes = new HashMap<>();
  private final Map<Long, Text> lines = new HashMap<>();
  private long start;

  GuestTest(Layout layout, Unit unit, Image code) {
    this.layout = layout;
    this.evaluator = layout.evaluator;
    this.unit = unit;
    this.code = code;
  }

  void add(Request.Probe probe) {
    probes.put(evaluator.evaluate(probe.position()), probe);
    start = layout.location(probe.position()).owner.start;
  }

  void addInstruction(long address, Text line) {
    lines.put(address, line);
  }

  public String name() {
    return unit.name;
  }

  /** The line that opens it. */
  public Span span() {
    return unit.opening.span();
  }

  public Image code() {
    return code;
  }

  public long start() {
    return start;
  }

  /** The addresses of its settings, its assertions and its end. */
  public Set<Long> stops() {
    return Collections.unmodifiableSet(probes.keySet());
  }

  /** The addresses of its own instructions. */
  public List<Long> instructions() {
    return List.copyOf(lines.keySet());
  }

  /** A finding at the line of the test's own code that is at an address, or else at its opening. */
  public Diagnostic.AtPlace findingAt(long address, Code kind, String message) {
    return lines.getOrDefault(address, unit.opening).finding(kind, message);
  }

  public Step perform(long stop, MachineState machine) {
    Request.Probe probe = Objects.requireNonNull(probes.get(stop));
    evaluator.observe(
        term ->
            switch (term) {
              case Expression.State(var place) -> machine.read(place);
              case Expression.Contents(var memory, var at, int cells) ->
                  machine.load(memory, evaluator.value(at), cells);
              default -> machine.cycles();
            });
    Diagnostic failure =
        switch (probe) {
          case Request.Check(Text place, _, Expression condition, String message) ->
              evaluator.evaluate(condition) != 0
                  ? null
                  : Assertions.failure(evaluator, place, condition, AsmCode.ASSERTION, message);
          case Request.Setting setting -> set(setting, machine);
          case Request.EndOfTest _ -> null;
        };
    long cells = layout.processor.layout().unitBytes() / layout.description.code().cellBytes();
    return new Step(
        Optional.ofNullable(failure),
        probe instanceof Request.EndOfTest ? OptionalLong.empty() : OptionalLong.of(stop + cells));
  }

  private @Nullable Diagnostic set(Request.Setting setting, MachineState machine) {
    long[] values = setting.values().stream().mapToLong(evaluator::evaluate).toArray();
    int bits = setting.target().bits();
    for (long value : values) {
      if (!evaluator.arithmetic().fits(value, bits)) {
        return setting
            .place()
            .finding(
                AsmCode.OUT_OF_RANGE,
                Arithmetic.show(value) + " does not fit in " + bits + " bits");
      }
    }
    if (setting.target() instanceof Expression.State(var place)) {
      machine.write(place, values[0]);
    } else if (setting.target() instanceof Expression.Contents(var memory, var at, int cells)) {
      long address = evaluator.evaluate(at);
      for (int index = 0; index < values.length; index++) {
        machine.store(memory, address + (long) index * cells, cells, values[index]);
      }
    } else {
      machine.setCycles(values[0]);
    }
    return null;
  }
}
