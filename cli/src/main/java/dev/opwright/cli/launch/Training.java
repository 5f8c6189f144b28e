package dev.opwright.cli.launch;

import dev.opwright.cli.Main;
import dev.opwright.runtime.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Runs some groups of the jobs in {@code training.txt}, so that an AOT cache holds what they load.
 */
public final class Training {
  private Training() {}

  /**
   * Takes a scratch folder, the folder that holds the examples, and the groups, as in {@code
   * [run]}.
   */
  public static void main(String[] arguments) throws IOException {
    String scratch = Files.createDirectories(Path.of(arguments[0])).toString();
    // A new text each time, so that it is read afresh, as after an edit.
    Files.writeString(
        Path.of(scratch, "edited.isa"),
        Files.readString(Path.of(arguments[1], "descriptions", "z80.isa"))
            + "\n// "
            + System.nanoTime()
            + "\n");
    for (String source : List.of("macros.asm", "macros.s")) {
      Files.writeString(Path.of(scratch, source), resource(source));
    }
    String group = "[]";
    for (String job : resource("training.txt").lines().toList()) {
      if (job.startsWith("[")) {
        group = job;
      } else if (arguments[2].contains(group) && !job.isBlank() && !job.startsWith("#")) {
        List<String> words =
            Arrays.stream(job.split(" +"))
                .map(
                    word ->
                        word.startsWith("examples/")
                            ? arguments[1] + "/" + word
                            : word.replace("{tmp}", scratch))
                .toList();
        Main.run(words, InputStream.nullInputStream(), System.out, System.err);
      }
    }
    // A job that fails ends so, and it loads the JDK's logging classes.
    System.exit(0);
  }

  private static String resource(String name) {
    return Objects.requireNonNull(Resources.text(Training.class, name));
  }
}
