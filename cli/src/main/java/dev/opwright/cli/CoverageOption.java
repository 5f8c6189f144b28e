package dev.opwright.cli;

import dev.opwright.emulator.Machine;
import dev.opwright.images.OutputSet;
import dev.opwright.isa.Processor;
import dev.opwright.testing.coverage.IsaCoverage;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code --isa-coverage}, for the commands that run machines. */
final class CoverageOption {
  private @Nullable Path file;
  private @Nullable IsaCoverage counts;

  void declare(Options options) {
    options.value(
        "--isa-coverage FILE",
        Path.class,
        it -> file = it,
        "Reports which instructions and paths of the description have run.");
  }

  boolean isGiven() {
    return file != null;
  }

  /** Starts counting afresh, and gives what to do with each machine before it runs. */
  Consumer<Machine> start(Processor processor) {
    if (file == null) {
      return _ -> {};
    }
    OutputSet.check(file);
    counts = new IsaCoverage(processor);
    return counts::watch;
  }

  OutputSet addTo(OutputSet outputs) {
    return file == null || counts == null ? outputs : outputs.add(file, counts.report().text());
  }

  void write() {
    if (file != null) {
      addTo(new OutputSet()).write();
    }
  }
}
