package dev.opwright.c;

import dev.opwright.c.options.COptions;
import dev.opwright.c.options.Headers;
import java.nio.file.Path;
import java.util.List;

/** The C front end. It keeps no state, so it may compile several files at once. */
public record CCompiler(COptions options, Headers bundled) {
  /**
   * What a job gives.
   *
   * @param included the user's files that were included or embedded, each once
   */
  public record Output<T>(T result, List<Path> included) {}

  /** Whether a file's name says that it is C. */
  public static boolean accepts(Path file) {
    return file.toString().endsWith(".c") || file.toString().endsWith(".i");
  }
}
