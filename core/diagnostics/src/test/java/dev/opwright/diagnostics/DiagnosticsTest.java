package dev.opwright.diagnostics;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiagnosticsTest {
  @Test
  void rendersThePlaceTheLineAndTheRemedy() {
    Source source = Source.of("a.s", "\uFEFFone\r\n\ttwo three");
    var finding =
        Diagnostic.at(FileCode.SYNTAX, source.span(9, 14), "wrong")
            .with(source.span(0, 3), "see")
            .withHelp("mend it");
    assertEquals(
        """
        a.s:2:6: error[E0006]: wrong
          \ttwo three
          \t    ^^^^^
        a.s:1:1: note: see
          one
          ^^^
          help: mend it
        """,
        Renderer.PLAIN.render(finding));
  }

  @Test
  void sortsBuildFindingsThenErrorsByPlaceThenTheRestAsRaised() {
    Source a = Source.of("a", "1\n2\n");
    Source b = Source.of("b", "1\n");
    var findings = new Diagnostics();
    findings.add(Diagnostic.at(FileCode.TOO_MANY_FINDINGS, b.span(0, 1), "5"));
    findings.add(Diagnostic.at(FileCode.SYNTAX, b.span(0, 1), "4"));
    findings.add(Diagnostic.at(FileCode.TOO_MANY_FINDINGS, a.span(0, 1), "6"));
    findings.add(Diagnostic.at(FileCode.SYNTAX, a.span(2, 3), "3"));
    findings.add(Diagnostic.at(FileCode.SYNTAX, a.span(0, 1), "2"));
    findings.add(Diagnostic.at(FileCode.SYNTAX, a.span(0, 1), "2"));
    findings.add(Diagnostic.ofBuild(FileCode.FILE_ACCESS, "1"));
    assertEquals(
        List.of("1", "2", "3", "4", "5", "6"),
        findings.sorted().stream().map(Diagnostic::message).toList());
  }

  @Test
  void readsLatin1AndNamesUtf16(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("a");
    Files.writeString(file, "x ; é\r\n", ISO_8859_1);
    assertEquals(
        "x ; \uFFFD\n",
        Renderer.PLAIN
            .render(Diagnostic.ofBuild(FileCode.SYNTAX, Source.read(file).line(1)))
            .substring(14));
    Files.writeString(file, "x ; é", UTF_16);
    Refusal refusal = assertThrows(Refusal.class, () -> Source.read(file));
    assertEquals(FileCode.NOT_UTF8, refusal.findings().getFirst().code());
  }

  @Test
  void givesBackTheBytesOfAnyEncoding(@TempDir Path folder) throws IOException {
    var random = new Random(1);
    for (int round = 0; round < 200; round++) {
      var bytes = new ByteArrayOutputStream();
      // U+1F480 ends in the surrogate that also stands for the byte 0x80.
      bytes.writeBytes("db \"é\uFFFD💀".getBytes(UTF_8));
      random.ints(round, 0x70, 0x100).forEach(bytes::write);
      Path file = Files.write(folder.resolve("a"), bytes.toByteArray());
      assertArrayEquals(bytes.toByteArray(), Source.bytes(Source.read(file).text()));
    }
  }

  @Test
  void suggestsOnlyCloseNames() {
    assertEquals("count", Suggestions.closest("cuont", List.of("mount", "count")));
    assertNull(Suggestions.closest("x", List.of("y")));
  }
}
