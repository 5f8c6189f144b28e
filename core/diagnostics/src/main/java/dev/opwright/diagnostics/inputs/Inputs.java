package dev.opwright.diagnostics.inputs;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens users' files, so that a watcher learns what a job reads and an editor can stand in. */
public final class Inputs {
  /** Is told of each file that is opened. */
  public interface Observer {
    /** Gives the text to read in the file's place, or null. */
    @Nullable String opening(Path file);
  }

  // Inherited, because some jobs go on in a thread with a larger stack.
  private static final ThreadLocal<@Nullable Observer> OBSERVER = new InheritableThreadLocal<>();

  private Inputs() {}

  public static InputStream open(Path file) throws IOException {
    Observer observer = OBSERVER.get();
    String text = observer == null ? null : observer.opening(file.toAbsolutePath().normalize());
    return text == null
        ? Files.newInputStream(file)
        : new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
  }

  /** Any outer observer is still told, unless this one stands in for the file. */
  public static <T> T observed(Observer observer, Supplier<T> job) {
    Observer outer = OBSERVER.get();
    OBSERVER.set(
        file -> {
          String text = observer.opening(file);
          return text != null || outer == null ? text : outer.opening(file);
        });
    try {
      return job.get();
    } finally {
      OBSERVER.set(outer);
    }
  }
}
