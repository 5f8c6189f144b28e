package dev.opwright.cli;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/** A file that the product reads, with a command that does: a line of {@code readers.txt}. */
record Sample(Path file, String comment, List<String> command) {
  /** {@code -Dsample=REGEX} picks lines. */
  static List<Sample> all() throws IOException {
    String wanted = ".*(" + System.getProperty("sample", "") + ").*";
    return Files.readAllLines(Path.of("src/test/cases/readers.txt")).stream()
        .filter(line -> !line.startsWith("#") && line.matches(wanted))
        .map(line -> line.split(" *\\| "))
        .map(
            cells ->
                new Sample(
                    Tools.checkout().resolve(cells[0]), cells[1], List.of(cells[2].split(" "))))
        .toList();
  }

  boolean isText() {
    return !comment.equals("binary");
  }

  /** Runs the command on other contents. What it writes to a file is added to its output. */
  Cli read(byte[] contents, Path folder) throws IOException {
    Path copy = Files.write(Files.createDirectories(folder).resolve(file.getFileName()), contents);
    Path output = folder.resolve("output");
    Files.deleteIfExists(output);
    Cli result =
        Cli.run(
            command.stream()
                .map(word -> word.equals("{}") ? copy : word.equals("{out}") ? output : word)
                .toArray());
    String written =
        Files.exists(output) ? HexFormat.of().formatHex(Files.readAllBytes(output)) : "";
    return new Cli(
        result.status(), result.out().replace(folder.toString(), "") + written, result.err());
  }

  @Override
  public String toString() {
    return command.getFirst() + " " + file.getFileName();
  }
}
