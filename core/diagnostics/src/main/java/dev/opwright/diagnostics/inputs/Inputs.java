package dev.opwright.diagnostics.inputs;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens users' files, so that a watcher learns what a job reads, no output replaces that, and an
 * editor can stand in.
 */
public final class Inputs {
  /** Is told of each file that is opened or looked for. */
  public interface Observer {
    /** Gives the text to read in the file's place, or null. */
    @Nullable String opening(Path file);
  }

  // Inherited, because some jobs go on in a thread with a larger stack.
  private static final ThreadLocal<@Nullable Observer> OBSERVER = new InheritableThreadLocal<>();

  private static final ThreadLocal<@Nullable Set<Path>> NOTED = new InheritableThreadLocal<>();

  private Inputs() {}

  public static InputStream open(Path file) throws IOException {
    String text = tell(file);
    return text == null
        ? Files.newInputStream(file)
        : new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
  }

  /**
   * Whether a file is there. A search must ask this way, or a watcher misses the file's creation.
   */
  public static boolean isFile(Path file) {
    return tell(file) != null || Files.isRegularFile(file);
  }

  /** Counts a file among the job's inputs, though it is not opened. */
  public static void note(Path file) {
    Set<Path> noted = NOTED.get();
    if (noted != null) {
      noted.add(file);
    }
  }

  private static @Nullable String tell(Path file) {
    note(file);
    Observer observer = OBSERVER.get();
    return observer == null ? null : observer.opening(file.toAbsolutePath().normalize());
  }

  /** Runs a job, within which {@link #noted} gives its inputs. */
  public static <T> T noting(Supplier<T> job) {
    Set<Path> outer = NOTED.get();
    NOTED.set(ConcurrentHashMap.newKeySet());
    try {
      return job.get();
    } finally {
      NOTED.set(outer);
    }
  }

  /** The files that the current job has opened or looked for so far. Some may not exist. */
  public static Set<Path> noted() {
    Set<Path> noted = NOTED.get();
    return noted == null ? Set.of() : Set.copyOf(noted);
  }

  /** A text that differs once the file is changed, created or deleted. */
  public static String stamp(Path file) {
    return file.toFile().lastModified() + " " + file.toFile().length();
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
