package dev.opwright.testing.vectors;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.emulator.Engine;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Place;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Runs files of vectors through the evaluator, the interpreter and the translator. */
public final class VectorRun {
  private final Processor processor;
  private final Diagnostics findings;
  private final Consumer<String> failures;
  private final Map<Engine, Bench> benches = new EnumMap<>(Engine.class);
  private final Map<String, Boolean> knownKeys = new HashMap<>();
  private long passed;
  private long failed;

  /** A key that cannot be mapped is a finding, once; any other failure is one line. */
  public VectorRun(Processor processor, Diagnostics findings, Consumer<String> failures) {
    this.processor = processor;
    this.findings = findings;
    this.failures = failures;
    for (Engine engine : Engine.values()) {
      benches.put(engine, new Bench(processor, engine));
    }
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
    VectorFile.read(file, (vector, line) -> run(vector, file + ":" + line));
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
    failures.accept(place + ": " + vector.name() + who + ": " + String.join("; ", first.getKey()));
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
