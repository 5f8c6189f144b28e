package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** What one in-process run of the command line left. */
record Cli(int status, String out, String err) {
  /** Arguments may be paths or numbers. */
  static Cli run(Object... arguments) {
    return runWithInput("", arguments);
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
