package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.testsupport.Tools;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What one in-process run of the command line left. */
record Cli(int status, String out, String err) {
  /** Arguments may be paths or numbers. */
  static Cli run(Object... arguments) {
    return runWithInput("", arguments);
  }

  /** The command that starts a process of its own, for what needs a working folder or a signal. */
  static List<String> command(String... arguments) {
    String java = System.getProperty("java.home") + "/bin/java";
    String classes = System.getProperty("java.class.path");
    return Stream.concat(
            Stream.of(java, "-XX:TieredStopAtLevel=1", "-cp", classes, Main.class.getName()),
            Stream.of(arguments))
        .toList();
  }

  /** Runs a line of words in a folder, with one more environment variable, as NAME=VALUE. */
  static Cli runIn(Path folder, String variable, String line) {
    Tools.Result result =
        Tools.run(
            folder,
            Stream.concat(Stream.of("env", variable), command(line.split(" ")).stream()).toArray());
    return new Cli(result.status(), result.out(), result.err());
  }

  /** Runs a line of words, in which @ stands for a folder. */
  static Cli runLine(Path folder, String line) {
    return run(Stream.of(line.split(" ")).map(word -> word.replace("@", folder + "/")).toArray());
  }

  static Cli runWithInput(String input, Object... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status =
        Main.run(
            Arrays.stream(arguments).map(Object::toString).toList(),
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            err);
    return new Cli(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
