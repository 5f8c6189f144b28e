package dev.opwright.cli;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.images.OutputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The files that a command writes. None is written until all are ready and none harms another. */
final class OutputSet {
  record Output(Path file, byte[] contents, boolean executable) {}

  private final List<Output> outputs = new ArrayList<>();

  void add(Path file, byte[] contents, boolean executable) {
    outputs.add(new Output(file, contents, executable));
  }

  void add(Path file, String text) {
    add(file, Source.bytes(text), false);
  }

  List<Output> all() {
    return outputs;
  }

  /** Writes them in the order they were added. */
  void write(List<Path> inputs) {
    for (Output one : outputs) {
      if (inputs.stream().anyMatch(input -> isSame(input, one.file))) {
        throw replacesSource(one.file);
      } else if (outputs.stream().filter(other -> isSame(other.file, one.file)).count() > 1) {
        throw new Subcommand.Misuse("two outputs would go to " + one.file, "name another file");
      }
    }
    outputs.forEach(one -> OutputFile.write(one.file, one.contents, one.executable));
  }

  /** Runs a job that writes one file as it goes, and ends it if it first reads that file. */
  static int guarding(@Nullable Path output, IntSupplier job) {
    return Inputs.observed(
        input -> {
          if (output != null && Files.exists(input) && isSame(input, output)) {
            throw replacesSource(output);
          }
          return null;
        },
        job::getAsInt);
  }

  private static Subcommand.Misuse replacesSource(Path file) {
    return new Subcommand.Misuse(
        "the output would replace the source " + file, "name another file");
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
