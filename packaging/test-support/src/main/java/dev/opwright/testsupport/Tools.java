package dev.opwright.testsupport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Outside programs and files. A test that lacks one is skipped, and fails under CI. */
public final class Tools {
  /** What a finished program left. */
  public record Result(int status, String out, String err) {}

  private Tools() {}

  /** The root of the checkout; tests run in their module's folder. */
  public static Path checkout() {
    Path folder = Path.of("").toAbsolutePath();
    while (!Files.isDirectory(folder.resolve("descriptions"))) {
      folder = Objects.requireNonNull(folder.getParent(), "tests run within the checkout");
    }
    return folder;
  }

  /** A file that a package installs, or that lies beside the checkout. */
  public static Path requireFile(Path file) {
    return Files.exists(file) ? file : missing(file + " is missing");
  }

  /** A program on the PATH. */
  public static Path require(String program) {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseGet(() -> missing(program + " is not installed"));
  }

  /** Runs a program in a folder, with no input. A bare name is looked up with {@link #require}. */
  public static Result run(Path folder, Object... command) {
    List<String> words = Arrays.stream(command).map(Object::toString).toList();
    if (!words.getFirst().contains(File.separator)) {
      require(words.getFirst());
    }
    try {
      Path out = Files.createTempFile("tool", ".out");
      Path err = Files.createTempFile("tool", ".err");
      try {
        Process process =
            new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        process.getOutputStream().close();
        if (!process.waitFor(5, TimeUnit.MINUTES)) {
          process.destroyForcibly();
          fail(words + " did not finish");
        }
        return new Result(process.exitValue(), text(out), text(err));
      } finally {
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Runs a program that must succeed, and gives its standard output. */
  public static String output(Path folder, Object... command) {
    Result result = run(folder, command);
    assertEquals(0, result.status(), () -> Arrays.toString(command) + "\n" + result);
    return result.out();
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  private static Path missing(String reason) {
    return System.getenv("CI") == null ? abort(reason) : fail(reason);
  }
}
