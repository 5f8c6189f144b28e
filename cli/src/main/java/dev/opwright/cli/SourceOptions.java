package dev.opwright.cli;

import dev.opwright.driver.BuildOptions;
import dev.opwright.driver.NativeBuild;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.images.ImageFiles;
import dev.opwright.isa.Processor;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the Modula-2 compiler, as a mixin for each command that compiles. */
final class SourceOptions {
  /** Set by the command, whose -I may also serve the assembler. */
  List<Path> importPath = new ArrayList<>();

  /** Set by the command, whose -g may also serve the assembler. */
  boolean debug;

  @Option(names = "--iso", description = "Reserves ISO Modula-2's words and uses its Strings.")
  boolean iso;

  @Option(
      names = "--no-checks",
      description = "Leaves out run-time checks: Modula-2's, and a bare board's stack check.")
  boolean noChecks;

  @Option(names = "--no-optimize", description = "Compiles for a processor without optimising.")
  boolean noOptimize;

  @Option(
      names = "--word-bits",
      paramLabel = "16|32|64",
      description = "The width of INTEGER and CARDINAL; 32 with no --isa.")
  @Nullable Integer wordBits;

  @Option(
      names = "--pointer-bits",
      paramLabel = "16|32|64",
      description = "The width of pointers; 64 with no --isa.")
  @Nullable Integer pointerBits;

  /** Whether any source is Modula-2; these options but --no-optimize concern nothing else. */
  static boolean applyTo(List<Path> sources) {
    return !sources.stream().allMatch(it -> ImageFiles.ending(it).equals("ssa"));
  }

  enum Order {
    LITTLE,
    BIG
  }

  @Option(
      names = "--byte-order",
      paramLabel = "little|big",
      description = "That of memory; little with no --isa.")
  @Nullable Order order;

  BuildOptions options() {
    return new BuildOptions(
        AssemblerOptions.folders(importPath),
        iso,
        !noChecks,
        !noOptimize,
        debug,
        width("--word-bits", wordBits),
        width("--pointer-bits", pointerBits),
        order == null ? null : order == Order.BIG ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
  }

  NativeBuild buildFor(
      Processor processor, @Nullable HostKind host, BoardOptions board, Terminal terminal) {
    if (host == HostKind.CPM) {
      throw new Subcommand.Misuse("compiled programs run on the linux and bare hosts", null);
    }
    var build =
        NativeBuild.of(
            processor,
            host,
            board.isGiven() ? board.map() : null,
            options(),
            terminal.diagnostics());
    if (host == HostKind.LINUX && !build.backend().isForLinux()) {
      throw new Subcommand.Misuse(
          processor.description().name() + " has no `host linux` section", "use --host bare");
    }
    return build;
  }

  private static @Nullable Integer width(String option, @Nullable Integer given) {
    if (given != null && given != 16 && given != 32 && given != 64) {
      throw new Subcommand.Misuse(option + " cannot be " + given, "use 16, 32 or 64");
    }
    return given;
  }
}
