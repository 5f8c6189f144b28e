package dev.opwright.images;

import java.nio.file.Path;

/** Writes a single file, as an {@link OutputSet} of one. */
public final class OutputFile {
  private OutputFile() {}

  /** Writes text as UTF-8. */
  public static void write(Path file, String text) {
    new OutputSet().add(file, text).write();
  }

  public static void write(Path file, byte[] bytes) {
    write(file, bytes, false);
  }

  public static void write(Path file, byte[] bytes, boolean executable) {
    new OutputSet().add(file, bytes, executable).write();
  }
}
