package dev.opwright.modula2.options;

import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;

/**
 * How to compile.
 *
 * @param wordBits the width of INTEGER, CARDINAL and BITSET: 16, 32 or 64
 * @param pointerBits the width of pointers: 16, 32 or 64
 * @param order that of the bytes of a number in memory
 * @param iso whether ISO's words are reserved and its libraries preferred to PIM's
 * @param checks whether run-time checks are compiled in
 * @param importPath folders searched for modules after those of the sources
 * @param lines whether the code is marked with its source lines
 */
public record CompilerOptions(
    int wordBits,
    int pointerBits,
    ByteOrder order,
    boolean iso,
    boolean checks,
    List<Path> importPath,
    boolean lines) {
  /** PIM4 with checks, a 32-bit INTEGER and 64-bit pointers. */
  public static final CompilerOptions DEFAULT =
      new CompilerOptions(32, 64, ByteOrder.LITTLE_ENDIAN, false, true, List.of());

  public CompilerOptions(
      int wordBits,
      int pointerBits,
      ByteOrder order,
      boolean iso,
      boolean checks,
      List<Path> importPath) {
    this(wordBits, pointerBits, order, iso, checks, importPath, false);
  }

  public CompilerOptions {
    if (!List.of(16, 32, 64).containsAll(List.of(wordBits, pointerBits))) {
      throw new IllegalArgumentException("words and pointers have 16, 32 or 64 bits");
    }
    importPath = List.copyOf(importPath);
  }
}
