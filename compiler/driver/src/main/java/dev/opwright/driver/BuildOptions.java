package dev.opwright.driver;

import dev.opwright.c.options.COptions;
import dev.opwright.modula2.options.CompilerOptions;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How to compile. A size or an order that is null is the target's own.
 *
 * @param optimize whether code for a processor is optimised
 * @param debug whether it gets source lines and function symbols
 */
public record BuildOptions(
    List<Path> importPath,
    boolean iso,
    boolean checks,
    boolean optimize,
    boolean debug,
    @Nullable Integer wordBits,
    @Nullable Integer pointerBits,
    @Nullable ByteOrder order,
    COptions c,
    Set<Flag> flags) {
  /** The options of {@code cc} that concern the back end and the link. */
  public enum Flag {
    SEPARATE_SECTIONS,
    NO_START_UP,
    NO_LIBRARY
  }

  CompilerOptions forTarget(int usualWordBits, int usualPointerBits, ByteOrder usualOrder) {
    return new CompilerOptions(
        Objects.requireNonNullElse(wordBits, usualWordBits),
        Objects.requireNonNullElse(pointerBits, usualPointerBits),
        Objects.requireNonNullElse(order, usualOrder),
        iso,
        checks,
        importPath,
        debug);
  }
}
