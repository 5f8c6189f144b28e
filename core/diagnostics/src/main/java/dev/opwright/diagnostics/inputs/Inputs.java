package dev.opwright.diagnostics.inputs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens users' files, so that a watcher learns what a job reads, no output replaces that, and an
 * editor can stand in.
 */
public final class Inputs {
  /** The largest text file that is read, in bytes. */
  public static final int MAX_TEXT_BYTES = 64 << 20;

  /** Is told of each file that is opened or looked for. */
  public interface Observer {
    /** Gives the text to read in the file's place, or null. */
    @Nullable String opening(Path file);
  }

  // Inherited, because some jobs go on in a thread with a larger stack.
  private static final ThreadLocal<@Nullable Observer> OBSERVER = new InheritableThreadLocal<>();

  private static final ThreadLocal<@Nullable Set<Path>> NOTED = new InheritableThreadLocal<>();

  private static final ThreadLocal<@Nullable List<Answer>> ANSWERS = new InheritableThreadLocal<>();

  /**
   * What a job learnt of a file.
   *
   * @param bytes as Latin-1; null if it only looked for the file
   */
  public record Answer(String file, boolean exists, @Nullable String bytes) {
    /** Asks again. That makes the file an input of the current job, as reading it would. */
    public boolean stillHolds() {
      Path path = Path.of(file);
      // A pipe is no file, so it is not read here and lost.
      if (isFile(path) != exists) {
        return false;
      } else if (bytes == null) {
        return true;
      }
      try (InputStream in = open(path)) {
        return bytes.equals(new String(in.readNBytes(bytes.length() + 1), ISO_8859_1));
      } catch (IOException _) {
        return false;
      }
    }
  }

  private Inputs() {}

  public static InputStream open(Path file) throws IOException {
    String text = tell(file);
    InputStream in =
        text == null
            ? Files.newInputStream(file)
            : new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    if (!(ANSWERS.get() instanceof List<Answer> answers)) {
      return in;
    }
    // The very bytes that the job gets are recorded, since the file may change at any time.
    try (in) {
      byte[] bytes = in.readNBytes(MAX_TEXT_BYTES + 1);
      answers.add(new Answer(file.toString(), true, new String(bytes, ISO_8859_1)));
      return new ByteArrayInputStream(bytes);
    }
  }

  /**
   * Whether a file is there. A search must ask this way, or a watcher misses the file's creation.
   */
  public static boolean isFile(Path file) {
    boolean exists = tell(file) != null || Files.isRegularFile(file);
    if (ANSWERS.get() instanceof List<Answer> answers) {
      answers.add(new Answer(file.toString(), exists, null));
    }
    return exists;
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

  /** Runs a job that reads only text files, and adds all that it learns of them to a list. */
  public static <T> T recording(List<Answer> answers, Supplier<T> job) {
    List<Answer> outer = ANSWERS.get();
    ANSWERS.set(answers);
    try {
      return job.get();
    } finally {
      ANSWERS.set(outer);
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
