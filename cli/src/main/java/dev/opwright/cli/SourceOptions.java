package dev.opwright.cli;

import dev.opwright.images.ImageFiles;
import dev.opwright.modula2.CompilerOptions;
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

  @Option(names = "--no-checks", description = "Leaves out Modula-2's run-time checks.")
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

  /** The options where no processor is named. */
  CompilerOptions forInterpreter() {
    return forTarget(CompilerOptions.DEFAULT.wordBits(), CompilerOptions.DEFAULT.pointerBits());
  }

  /** The options for a target's sizes, which hold unless the user names others. */
  CompilerOptions forTarget(int usualWordBits, int usualPointerBits) {
    return new CompilerOptions(
        width("--word-bits", wordBits, usualWordBits),
        width("--pointer-bits", pointerBits, usualPointerBits),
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
