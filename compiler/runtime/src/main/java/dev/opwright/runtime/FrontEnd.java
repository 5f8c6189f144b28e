package dev.opwright.runtime;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.il.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Compiles a language whose files import each other to one module of IL. */
public interface FrontEnd {
  /** The width that its programs take C's {@code long} to have. */
  int longBits();

  /** Compiles at least one file, with what the rest of the program needs; empty after an error. */
  Optional<Program> compile(List<Path> files, OutsideSymbols outside, Diagnostics findings);
}
