package dev.opwright.testing.vectors;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.emulator.Engine;
import dev.opwright.emulator.Machine;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Counter;
import dev.opwright.isa.state.Memory;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Runs files of vectors through the evaluator, the interpreter and the translator. */
public final class VectorRun {
  /** A machine keeps every page that it has used, so it is replaced after so many vectors. */
  static final int PER_BENCH = 1000;

  private final Processor processor;
  private final Diagnostics findings;
  private final Consumer<String> failures;
  private final Map<Engine, Bench> benches = new EnumMap<>(Engine.class);
  private final Map<String, Boolean> knownKeys = new HashMap<>();
  private Consumer<Machine> watcher = _ -> {};
  private long passed;
  private long failed;

  /** A key that cannot be mapped is a finding, once; any other failure is one line. */
  public VectorRun(Processor processor, Diagnostics findings, Consumer<String> failures) {
    this.processor = processor;
    this.findings = findings;
    this.failures = failures;
  }

  /** Hands over machines that, between them, run each vector once. */
  public void watchWith(Consumer<Machine> action) {
    watcher = action;
  }

  public long passed() {
    return passed;
  }

  public long failed() {
    return failed;
  }

  /** Throws a {@link Refusal} for a file that is unreadable, malformed or empty. */
  public void run(Path file) {
    long before = passed + failed;
    VectorFile.read(file, this::run);
    if (passed + failed == before) {
      throw new Refusal(Diagnostic.ofBuild(VectorCode.NO_VECTORS, file + " holds no vectors"));
    }
  }

  private void run(Vector vector, String place) {
    boolean mapped = maps(vector.before(), place);
    if (!maps(vector.after(), place) || !mapped) {
      failed++;
      return;
    }
    requireFit(vector.before(), place);
    requireFit(vector.after(), place);
    if (benches.isEmpty() || (passed + failed) % PER_BENCH == 0) {
      for (Engine engine : Engine.values()) {
        var bench = new Bench(processor, engine);
        benches.put(engine, bench);
        if (engine == Engine.EVALUATOR) {
          watcher.accept(bench.machine());
        }
      }
    }
    var byDifferences = new LinkedHashMap<List<String>, List<String>>();
    benches.forEach(
        (engine, bench) ->
            byDifferences
                .computeIfAbsent(bench.differences(vector), _ -> new ArrayList<>())
                .add(engine.name().toLowerCase(Locale.ROOT)));
    byDifferences.remove(List.<String>of());
    if (byDifferences.isEmpty()) {
      passed++;
      return;
    }
    failed++;
    // The evaluator sees the most, so another engine is only named where the evaluator passes.
    var first = byDifferences.firstEntry();
    String who =
        first.getValue().contains("evaluator")
            ? ""
            : " (" + String.join(" and ", first.getValue()) + " only)";
    String name = vector.name().isEmpty() ? "" : ": " + vector.name();
    failures.accept(place + name + who + ": " + String.join("; ", first.getKey()));
  }

  /**
   * A machine would drop the upper bits, and so run another vector than the one that is written.
   */
  private void requireFit(Vector.State state, String place) {
    Description description = processor.description();
    Counter counter = description.state().counter();
    state
        .registers()
        .forEach(
            (key, value) -> {
              int width =
                  key.equalsIgnoreCase(counter.name())
                      ? counter.width()
                      : Objects.requireNonNull(processor.stateNames().find(key)).width();
              requireFit(value, width, key, place);
            });
    state
        .memories()
        .forEach(
            (key, cells) -> {
              Memory memory = Objects.requireNonNull(Bench.memoryOf(key, description));
              cells.forEach(
                  (address, value) -> {
                    requireFit(Limbs.unsigned(address), memory.addressBits(), key, place);
                    requireFit(Limbs.unsigned(value), memory.cellBits(), key, place);
                  });
            });
  }

  private void requireFit(BigInteger value, int width, String key, String place) {
    if (value.bitLength() > width) {
      throw VectorFile.malformed(
          "%s: %s in `%s` does not fit in %s bits".formatted(place, value, key, width),
          "check that the vectors are for " + processor.description().name());
    }
  }

  private boolean maps(Vector.State state, String place) {
    boolean all = true;
    for (String key : state.registers().keySet()) {
      all &= knownKeys.computeIfAbsent(key, _ -> isRegister(key, place));
    }
    for (String key : state.memories().keySet()) {
      all &= knownKeys.computeIfAbsent(key + "[]", _ -> isMemory(key, place));
    }
    return all;
  }

  private boolean isRegister(String key, String place) {
    Place found = processor.stateNames().find(key);
    if (key.equalsIgnoreCase(processor.description().state().counter().name())
        || (found != null && found.meaning().write() != null)) {
      return true;
    }
    String help =
        Suggestions.didYouMean(
            key, processor.stateNames().all(), "add a register or a `view` of that name");
    return unknown(
        place, (found == null ? "register" : "assignable register") + " `" + key + "`", help);
  }

  private boolean isMemory(String key, String place) {
    return Bench.memoryOf(key, processor.description()) != null
        || unknown(place, "memory `" + key + "`", "use `ram` or a memory's name");
  }

  private boolean unknown(String place, String what, String help) {
    String message = place + ": " + processor.description().name() + " has no " + what;
    findings.add(Diagnostic.ofBuild(VectorCode.UNKNOWN_KEY, message).withHelp(help));
    return false;
  }
}
