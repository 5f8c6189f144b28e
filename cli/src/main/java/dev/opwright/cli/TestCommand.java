package dev.opwright.cli;

import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.GuestTest;
import dev.opwright.assembler.Project;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.images.OutputSet;
import dev.opwright.testing.guest.Coverage;
import dev.opwright.testing.guest.GuestCode;
import dev.opwright.testing.guest.JunitReport;
import dev.opwright.testing.guest.TestResult;
import dev.opwright.testing.guest.TestRunner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class TestCommand extends Subcommand.Watchable {
  final List<Path> given = new ArrayList<>();
  final AssemblerOptions options = new AssemblerOptions();
  final BankOptions banks = new BankOptions();
  String filter = "";
  @Nullable HostKind host;
  long maxSteps = 10_000_000;
  @Nullable Path junit;
  @Nullable Path lcov;
  final CoverageOption isaCoverage = new CoverageOption();

  @Override
  public void declare(Options all) {
    super.declare(all);
    all.about(
        "Runs the !test blocks of assembly source, each on a fresh machine.",
        "%nExample:%n  opwright test --isa z80 examples/assembly/multiply.asm");
    all.parameters("SRC", "0..*", Path.class, given, "The source files; otherwise the project's.");
    all.include(options);
    all.include(banks);
    all.value(
        "--filter TEXT",
        String.class,
        it -> filter = it,
        "Runs only the tests with this in their names.");
    all.value(
        "--host H",
        HostKind.class,
        it -> host = it,
        "bare, cpm or linux; otherwise the device's, or bare.");
    all.value(
        "--max-steps N",
        Long.class,
        it -> maxSteps = it,
        "Fails a test after so many steps; 10 million by default.");
    all.value("--junit FILE", Path.class, it -> junit = it, "Writes the results as JUnit XML.");
    all.value(
        "--coverage --lcov FILE",
        Path.class,
        it -> lcov = it,
        "Writes line coverage, as lcov reads it.");
    isaCoverage.declare(all);
  }

  @Override
  int run(Terminal terminal) {
    if (maxSteps < 1) {
      throw new Misuse("--max-steps must be at least 1", null);
    }
    Project project = options.project(given);
    List<Path> sources = AssemblerOptions.sources(given, project);
    Assembly assembly =
        options
            .assembler(options.processor(project), project)
            .withTests(true)
            .assembleFiles(sources);
    terminal.diagnostics().addAll(assembly.findings());
    if (!assembly.succeeded()) {
      return FINDINGS;
    }
    List<GuestTest> tests =
        assembly.tests().stream().filter(it -> it.name().contains(filter)).toList();
    if (tests.isEmpty()) {
      terminal
          .diagnostics()
          .add(
              Diagnostic.ofBuild(
                      GuestCode.NO_TESTS,
                      filter.isEmpty()
                          ? "the source has no tests"
                          : "no test's name has `" + filter + "`")
                  .withHelp("a test is a block from `!test \"name\"` to `endtest`"));
      return FINDINGS;
    }
    var coverage = new Coverage();
    var runner =
        new TestRunner(assembly, hostOf(assembly), maxSteps, lcov == null ? null : coverage)
            .watchWith(isaCoverage.start(assembly.processor()))
            .board(banks.board(assembly.symbols()));
    var results = new ArrayList<TestResult>();
    for (GuestTest test : tests) {
      TestResult result = runner.run(test);
      results.add(result);
      terminal
          .out()
          .println(
              (result.passed() ? "ok    " : "FAIL  ")
                  + result.name()
                  + " ("
                  + result.cycles()
                  + " cycles)");
      terminal.diagnostics().addAll(result.failures());
      terminal.showFindings();
    }
    long passed = results.stream().filter(TestResult::passed).count();
    terminal.out().println(passed + " passed, " + (results.size() - passed) + " failed");
    OutputSet reports = isaCoverage.addTo(new OutputSet());
    Optional.ofNullable(junit).ifPresent(file -> reports.add(file, JunitReport.of(results)));
    Optional.ofNullable(lcov).ifPresent(file -> reports.add(file, coverage.lcov(assembly)));
    reports.write();
    return SUCCESS;
  }

  private HostKind hostOf(Assembly assembly) {
    String named = assembly.host().orElse("");
    return host != null
        ? host
        : Arrays.stream(HostKind.values())
            .filter(it -> it.name().equalsIgnoreCase(named))
            .findFirst()
            .orElse(HostKind.BARE);
  }
}
