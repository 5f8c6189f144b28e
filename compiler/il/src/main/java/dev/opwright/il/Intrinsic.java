package dev.opwright.il;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the processor's instructions, as a function that a program may call. The back end puts the
 * instruction in place of the call.
 *
 * @param name its symbol, which starts with {@link #PREFIX}
 * @param result null if the instruction writes no operand
 */
public record Intrinsic(String name, @Nullable Parameter result, List<Parameter> parameters) {
  public static final String PREFIX = "__builtin_";

  /**
   * An unsigned integer of 8, 16, 32 or 64 bits, or a float.
   *
   * @param constant whether it becomes part of the instruction, and so must be known when compiling
   */
  public record Parameter(int bits, boolean isFloat, boolean constant) {}

  /** Finds intrinsics by name. */
  @FunctionalInterface
  public interface Table {
    Table NONE = _ -> List.of();

    /** Those of one name, which differ in the number of their parameters. */
    List<Intrinsic> named(String name);
  }
}
