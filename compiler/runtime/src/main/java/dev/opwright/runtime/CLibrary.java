package dev.opwright.runtime;

import dev.opwright.il.Data;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.il.Scalar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The C library. It is written in Modula-2, and compiled for each program that uses it. */
public final class CLibrary {
  /** The modules whose procedures are C's functions. The others serve these. */
  public static final List<String> MODULES = List.of("libc", "libm");

  static final List<String> STREAMS = List.of("stdin", "stdout", "stderr");

  private CLibrary() {}

  /** The text of one of its files, such as {@code libc.def}; null if there is none. */
  public static @Nullable String source(String file) {
    return Resources.text(CLibrary.class, "c/" + file);
  }

  /**
   * C's three streams, for the machine of a program. A FILE pointer is a file's number plus one.
   */
  static Program streams(Program model) {
    Scalar pointer = Scalar.integer(model.pointerBits() / 8);
    return model.with(
        STREAMS.stream()
            .map(
                name ->
                    new Data(
                        name,
                        Linkage.EXPORTED,
                        pointer.alignment(),
                        List.of(new Data.Constant(pointer, STREAMS.indexOf(name) + 1L))))
            .toList());
  }
}
