package dev.opwright.assembler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.diagnostics.Severity;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.testsupport.Cases;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One entry of another assembler's manual, from a file under cases/audit.
 *
 * <p>{@code === TITLE} starts an entry, which must give the real tool's bytes. After {@code ===
 * TITLE ! TEXT}, we must refuse it with a located error whose message or help has that text, and
 * after {@code === TITLE = HEX} give those bytes. {@code --- NAME} starts a further file, which is
 * a source too if its name ends in {@code .s}. {@code --- NAME = HEX} is a file that the source
 * must write.
 */
record Audit(String title, String refusal, String recorded, String text) {
  /** Gives the real tool's bytes for sources in a folder. */
  interface Peer {
    byte[] assemble(List<Path> sources) throws IOException;
  }

  static List<Audit> in(String folder) {
    var entries = new ArrayList<Audit>();
    for (Path file : Cases.in("audit/" + folder, ".txt")) {
      for (String entry : read(file).split("(?m)^=== ")) {
        String head = entry.lines().findFirst().orElse("");
        String[] refused = head.split(" ! ", 2);
        String[] recorded = head.split(" = (?=[0-9a-f ]*$)", 2);
        if (!head.isEmpty() && !head.startsWith("#")) {
          entries.add(
              new Audit(
                  refused.length > 1 ? refused[0] : recorded[0],
                  refused.length > 1 ? refused[1] : null,
                  refused.length == 1 && recorded.length > 1 ? recorded[1] : null,
                  entry.substring(head.length() + 1)));
        }
      }
    }
    return entries;
  }

  private static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes its files, and gives the sources among them. */
  List<Path> write(Path folder) throws IOException {
    var sources = new ArrayList<Path>();
    for (String part : ("main.s\n" + text).split("(?m)^--- ")) {
      String name = part.substring(0, part.indexOf('\n'));
      if (name.contains(" =")) {
        continue;
      }
      Path file =
          Files.writeString(folder.resolve(name), part.substring(name.length() + 1), ISO_8859_1);
      if (name.endsWith(".s")) {
        sources.add(file);
      }
    }
    return sources;
  }

  void check(Assembler ours, Path folder, Peer peer) throws IOException {
    List<Path> sources = write(folder);
    Assembly assembly = ours.assembleFiles(sources);
    String findings = title + "\n" + Renderer.PLAIN.render(assembly.findings());
    if (refusal != null) {
      assertTrue(
          assembly.findings().stream()
              .anyMatch(
                  it ->
                      it instanceof Diagnostic.AtPlace
                          && it.code().severity() == Severity.ERROR
                          && (it.message() + " " + it.help()).contains(refusal)),
          findings);
      return;
    }
    assertTrue(assembly.succeeded(), findings);
    assertEquals(
        recorded != null ? recorded : Builds.hex(peer.assemble(sources)),
        Builds.hex(ImageFormat.BIN.encode(assembly.image(), WriteOptions.DEFAULT)),
        title);
    assertEquals(
        text.lines().filter(it -> it.matches("--- \\S+ =.*")).sorted().toList(),
        assembly.files().stream()
            .map(
                it ->
                    ("--- "
                            + it.name()
                            + " = "
                            + Builds.hex(ImageFormat.BIN.encode(it.image(), WriteOptions.DEFAULT)))
                        .strip())
            .sorted()
            .toList(),
        title);
  }

  @Override
  public String toString() {
    return title;
  }
}
