package dev.opwright.cli;

import dev.opwright.driver.CSources;
import dev.opwright.driver.IlBuild;
import dev.opwright.images.ImageFiles;
import dev.opwright.runtime.LinkDriver;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the compilers, as a mixin for each command that compiles. */
final class SourceOptions {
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
      description = "The width of INTEGER, and of an int up to 32; 32 with no --isa.")
  @Nullable Integer wordBits;

  @Option(
      names = "--pointer-bits",
      paramLabel = "16|32|64",
      description = "The width of pointers; 64 with no --isa.")
  @Nullable Integer pointerBits;

  enum Order {
    LITTLE,
    BIG
  }

  @Option(
      names = "--byte-order",
      paramLabel = "little|big",
      description = "That of memory; little with no --isa.")
  @Nullable Order order;

  /** Whether any source is no IL, which says for itself what most of these options would. */
  static boolean applyTo(List<Path> sources) {
    return !sources.stream().allMatch(it -> ImageFiles.ending(it).equals("ssa"));
  }

  static boolean isModula2(Path file) {
    return IlBuild.accepts(file) && !CSources.accepts(file) && !LinkDriver.isIl(file);
  }

  @Nullable Integer wordBits() {
    return width("--word-bits", wordBits);
  }

  @Nullable Integer pointerBits() {
    return width("--pointer-bits", pointerBits);
  }

  @Nullable ByteOrder byteOrder() {
    return order == null
        ? null
        : order == Order.BIG ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }

  private static @Nullable Integer width(String option, @Nullable Integer given) {
    if (given != null && given != 16 && given != 32 && given != 64) {
      throw new Subcommand.Misuse(option + " cannot be " + given, "use 16, 32 or 64");
    }
    return given;
  }
}
