package dev.opwright.cli;

import dev.opwright.driver.CSources;
import dev.opwright.driver.IlBuild;
import dev.opwright.images.ImageFiles;
import dev.opwright.runtime.LinkDriver;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of the compilers, as a mixin for each command that compiles. */
final class SourceOptions implements Options.Group {
  boolean iso;
  boolean noChecks;
  boolean noOptimize;
  @Nullable Integer wordBits;
  @Nullable Integer pointerBits;

  enum Order {
    LITTLE,
    BIG
  }

  @Nullable Order order;

  @Override
  public void declare(Options options) {
    options.flag("--iso", it -> iso = it, "Reserves ISO Modula-2's words and uses its Strings.");
    options.flag(
        "--no-checks",
        it -> noChecks = it,
        "Leaves out run-time checks: Modula-2's, and a bare board's stack check.");
    options.flag(
        "--no-optimize", it -> noOptimize = it, "Compiles for a processor without optimising.");
    options.value(
        "--word-bits 16|32|64",
        Integer.class,
        it -> wordBits = it,
        "The width of INTEGER, and of an int up to 32; 32 with no --isa.");
    options.value(
        "--pointer-bits 16|32|64",
        Integer.class,
        it -> pointerBits = it,
        "The width of pointers; 64 with no --isa.");
    options.value(
        "--byte-order little|big",
        Order.class,
        it -> order = it,
        "That of memory; little with no --isa.");
  }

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
