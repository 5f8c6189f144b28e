package dev.opwright.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Reads the sources that come with the compilers. */
public final class Resources {
  private Resources() {}

  /** Null if there is no such file beside the class. */
  public static @Nullable String text(Class<?> owner, String path) {
    try (InputStream in = owner.getResourceAsStream(path)) {
      return in == null ? null : new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
