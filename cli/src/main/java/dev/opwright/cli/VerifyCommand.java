package dev.opwright.cli;

import dev.opwright.cli.Subcommand.Misuse;
import dev.opwright.images.OutputSet;
import dev.opwright.isa.Processor;
import dev.opwright.isa.verify.SelfCheck;
import dev.opwright.testing.vectors.VectorMaker;
import dev.opwright.testing.vectors.VectorMeasure;
import dev.opwright.testing.vectors.VectorReport;
import dev.opwright.testing.vectors.VectorRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class VerifyCommand extends Subcommand {
  private static final int MAX_SHOWN = 100;
  private static final int USUAL_COUNT = 10;
  final IsaOption isa = new IsaOption();
  final List<Path> files = new ArrayList<>();
  @Nullable Path written;
  @Nullable Integer count;
  @Nullable Long seed;
  boolean onlyRandom;
  boolean measure;
  @Nullable Path report;
  final CoverageOption isaCoverage = new CoverageOption();
  private long failures;

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Checks a description against itself or against single-step vectors, or writes vectors.",
        "%nExample:%n  opwright verify --isa rv32imc");
    options.include(isa);
    options.parameters(
        "VECTORS", "0..*", Path.class, files, "Files of vectors: .jsonl or .json, also gzipped.");
    options.value(
        "--write FILE",
        Path.class,
        it -> written = it,
        "Writes directed and random vectors, gzipped if FILE ends in .gz.");
    options.value(
        "--count N",
        Integer.class,
        it -> count = it,
        "With --write, the random vectors for each instruction; 10 by default.");
    options.value(
        "--seed N", Long.class, it -> seed = it, "With --write, the seed of the random states.");
    options.flag(
        "--random", it -> onlyRandom = it, "With --write, leaves out the directed vectors.");
    options.flag(
        "--measure", it -> measure = it, "Counts the goals and planted faults that VECTORS meet.");
    options.value(
        "--report FILE",
        Path.class,
        it -> report = it,
        "With --write or --measure, lists each goal and planted fault that no vector meets.");
    isaCoverage.declare(options);
  }

  @Override
  int run(Terminal terminal) {
    if (written == null && (count != null || seed != null)) {
      throw new Misuse("--count and --seed need --write", null);
    } else if (written == null && onlyRandom) {
      throw new Misuse("--random needs --write", null);
    } else if (written == null && !measure && report != null) {
      throw new Misuse("--report needs --write or --measure", null);
    } else if (measure && files.isEmpty()) {
      throw new Misuse("--measure needs files of vectors", "--write measures its own");
    } else if (files.isEmpty() && isaCoverage.isGiven()) {
      throw Misuse.noEffect("--isa-coverage", "without a file of vectors to run");
    } else if (onlyRandom && report != null) {
      throw Misuse.noEffect("--report", "with --random");
    } else if (count != null && count < (onlyRandom ? 1 : 0)) {
      throw new Misuse("--count must be at least " + (onlyRandom ? 1 : 0), null);
    } else if (written != null && !files.isEmpty()) {
      throw new Misuse("--write takes no files to read", null);
    }
    Processor processor = isa.load();
    if (written != null) {
      write(processor, written, terminal);
    } else if (files.isEmpty()) {
      terminal.out().print(SelfCheck.report(processor, terminal.diagnostics()));
    } else {
      return runVectors(processor, terminal);
    }
    return SUCCESS;
  }

  private void write(Processor processor, Path file, Terminal terminal) {
    OutputSet.check(file);
    var maker = new VectorMaker(processor, seed == null ? 0 : seed);
    var outputs = new OutputSet();
    outputs.add(file, maker.make(file, count == null ? USUAL_COUNT : count, !onlyRandom), false);
    if (report != null) {
      outputs.add(report, maker.report().details());
    }
    outputs.write();
    if (!onlyRandom) {
      terminal.out().print(maker.report().summary());
    }
    terminal.out().println(maker.count() + " vectors written");
  }

  private int runVectors(Processor processor, Terminal terminal) {
    var run =
        new VectorRun(
            processor,
            terminal.diagnostics(),
            line -> {
              if (++failures <= MAX_SHOWN) {
                terminal.out().println(line);
              }
            });
    run.watchWith(isaCoverage.start(processor));
    files.forEach(run::run);
    isaCoverage.write();
    if (failures > MAX_SHOWN) {
      terminal.out().println("and " + (failures - MAX_SHOWN) + " more");
    }
    terminal.showFindings();
    if (measure && run.failed() == 0) {
      VectorReport measured = VectorMeasure.of(processor, files);
      if (report != null) {
        var outputs = new OutputSet();
        outputs.add(report, measured.details());
        outputs.write();
      }
      terminal.out().print(measured.summary());
    }
    terminal.out().println(run.passed() + " passed, " + run.failed() + " failed");
    return run.failed() == 0 ? SUCCESS : FINDINGS;
  }
}
