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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Runs the !test blocks of assembly source, each on a fresh machine.",
    footer = "%nExample:%n  opwright test --isa z80 examples/assembly/multiply.asm")
final class TestCommand extends Subcommand.Watchable {
  @Parameters(paramLabel = "SRC", description = "The source files; otherwise the project's.")
  List<Path> given = new ArrayList<>();

  @Mixin AssemblerOptions options = new AssemblerOptions();

  @Mixin BankOptions banks = new BankOptions();

  @Option(
      names = "--filter",
      paramLabel = "TEXT",
      description = "Runs only the tests with this in their names.")
  String filter = "";

  @Option(
      names = "--host",
      paramLabel = "H",
      description = "bare, cpm or linux; otherwise the device's, or bare.")
  @Nullable HostKind host;

  @Option(
      names = "--max-steps",
      paramLabel = "N",
      description = "Fails a test after so many steps; 10 million by default.")
  long maxSteps = 10_000_000;

  @Option(names = "--junit", paramLabel = "FILE", description = "Writes the results as JUnit XML.")
  @Nullable Path junit;

  @Option(
      names = {"--coverage", "--lcov"},
      paramLabel = "FILE",
      description = "Writes line coverage, as lcov reads it.")
  @Nullable Path lcov;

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
    var reports = new OutputSet();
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
