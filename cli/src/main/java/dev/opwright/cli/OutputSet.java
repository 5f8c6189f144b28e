package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.OutputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The files that a command writes. None is written until all are ready and none harms another. */
final class OutputSet {
  record Output(Path file, byte[] contents, boolean executable) {}

  private final List<Output> outputs = new ArrayList<>();

  void add(Path file, byte[] contents, boolean executable) {
    outputs.add(new Output(file, contents, executable));
  }

  void add(Path file, String text) {
    add(file, text.getBytes(UTF_8), false);
  }

  List<Output> all() {
    return outputs;
  }

  /** Writes them in the order they were added. */
  void write(List<Path> inputs) {
    for (Output one : outputs) {
      if (inputs.stream().anyMatch(input -> isSame(input, one.file))) {
        throw new Subcommand.Misuse(
            "the output would replace the source " + one.file, "name another file");
      } else if (outputs.stream().filter(other -> isSame(other.file, one.file)).count() > 1) {
        throw new Subcommand.Misuse("two outputs would go to " + one.file, "name another file");
      }
    }
    outputs.forEach(one -> OutputFile.write(one.file, one.contents, one.executable));
  }

  /** Devices such as /dev/stdout may take several outputs. */
  static boolean isSame(Path one, Path other) {
    try {
      return Files.exists(one) && Files.exists(other)
          ? Files.isRegularFile(one) && !one.startsWith("/dev") && Files.isSameFile(one, other)
          : one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    } catch (IOException e) {
      throw Refusal.cannot("write", other, e);
    }
  }
}
