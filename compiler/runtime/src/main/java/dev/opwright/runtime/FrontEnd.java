package dev.opwright.runtime;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.il.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Compiles a language to IL. */
public interface FrontEnd {
  /**
   * One module of IL.
   *
   * @param borrowed the functions of the {@link CLibrary} that it exports, for the IL files to call
   */
  record Output(Program module, Set<String> borrowed) {}

  /** Compiles files, perhaps none, with what they and the IL files need; empty after an error. */
  Optional<Output> compile(List<Path> files, OutsideSymbols outside, Diagnostics findings);
}
