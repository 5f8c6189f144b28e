package dev.opwright.cli;

import dev.opwright.images.ImageFiles;
import dev.opwright.modula2.CompilerOptions;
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

  /** The options where no processor is named. */
  CompilerOptions forInterpreter() {
    return forTarget(
        CompilerOptions.DEFAULT.wordBits(),
        CompilerOptions.DEFAULT.pointerBits(),
        CompilerOptions.DEFAULT.order());
  }

  /** The options for a target's sizes, which hold unless the user names others. */
  CompilerOptions forTarget(int usualWordBits, int usualPointerBits, ByteOrder usualOrder) {
    return new CompilerOptions(
        width("--word-bits", wordBits, usualWordBits),
        width("--pointer-bits", pointerBits, usualPointerBits),
        order == null
            ? usualOrder
            : order == Order.BIG ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
        iso,
        !noChecks,
        importPath);
  }

  private static int width(String option, @Nullable Integer given, int usual) {
    if (given != null && given != 16 && given != 32 && given != 64) {
      throw new Subcommand.Misuse(option + " cannot be " + given, "use 16, 32 or 64");
    }
    return given == null ? usual : given;
  }
}
