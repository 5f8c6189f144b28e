package dev.opwright.assembler;

import dev.opwright.assembler.emit.Assertions;
import dev.opwright.assembler.program.Evaluator;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Probe;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Unit;
import dev.opwright.assembler.program.Values;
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

  private final Program program;
  private final Unit unit;
  private final Image code;
  private final Map<Long, Probe> probes = new HashMap<>();

  private final Map<Long, Text> lines = new HashMap<>();

  GuestTest(Program program, Unit unit, Image code, List<Program.Piece> own) {
    own.forEach(piece -> lines.put(piece.fragment().addressAt(piece.from()), piece.place()));
    this.program = program;
    this.unit = unit;
    this.code = code;
    unit.probes.forEach(probe -> probes.put(program.evaluator.evaluate(probe.position()), probe));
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
    return unit.probes.getLast().position().fragment().section.start;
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
    Probe probe = Objects.requireNonNull(probes.get(stop));
    Evaluator evaluator = program.evaluator;
    evaluator.observe(machine);
    Diagnostic failure =
        switch (probe) {
          case Probe.Check(Text place, _, Expression condition, String message) ->
              evaluator.evaluate(condition) != 0
                  ? null
                  : Assertions.failure(evaluator, place, condition, message);
          case Probe.Setting setting -> set(setting, machine);
          case Probe.End _ -> null;
        };
    long cells = program.processor.layout().unitBytes() / program.description.code().cellBytes();
    return new Step(
        Optional.ofNullable(failure),
        probe instanceof Probe.End ? OptionalLong.empty() : OptionalLong.of(stop + cells));
  }

  private @Nullable Diagnostic set(Probe.Setting setting, MachineState machine) {
    Evaluator evaluator = program.evaluator;
    long[] values = setting.values().stream().mapToLong(evaluator::evaluate).toArray();
    int bits = setting.target().bits();
    for (long value : values) {
      if (!Values.fits(value, bits, program.dialect)) {
        return setting
            .place()
            .finding(
                AsmCode.OUT_OF_RANGE, Values.show(value) + " does not fit in " + bits + " bits");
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
