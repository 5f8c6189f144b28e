package dev.opwright.cli;

import dev.opwright.diagnostics.Source;
import dev.opwright.images.OutputSet;
import dev.opwright.testing.coverage.CoverageReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class CoverageCommand extends Subcommand {
  final List<Path> files = new ArrayList<>();
  @Nullable Path output;

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Adds up the reports that --isa-coverage has written.",
        "%nExample:%n  opwright coverage first.cov second.cov -o all.cov");
    options.parameters("REPORT", "1..*", Path.class, files, "Reports of one description.");
    options.value(
        "-o --output FILE",
        Path.class,
        it -> output = it,
        "Writes the sum to this file, and prints only its totals.");
  }

  @Override
  int run(Terminal terminal) {
    CoverageReport sum = CoverageReport.read(Source.read(files.getFirst()));
    for (Path file : files.subList(1, files.size())) {
      sum = sum.plus(Source.read(file));
    }
    if (output != null) {
      new OutputSet().add(output, sum.text()).write();
    }
    terminal.out().print(output == null ? sum.text() : sum.summary());
    return SUCCESS;
  }
}
