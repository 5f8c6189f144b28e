package dev.opwright.readers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import dev.opwright.isa.verify.DescriptionChecks;
import dev.opwright.passes.Observer;
import dev.opwright.testsupport.Cases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MistakesTest {
  static List<Path> cases() {
    return Cases.in("mistakes", ".isa");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void reportsEveryMistakeInOneRun(Path file) throws IOException {
    var findings = new Diagnostics();
    Source source = Source.of(file.getFileName().toString(), Files.readString(file));
    Processor processor = Descriptions.read(source, findings, Observer.NONE);
    if (processor != null) {
      DescriptionChecks.thorough(processor, findings);
    }
    assertTrue(findings.hasErrors());
    Cases.assertMatches(Path.of(file + ".expected"), Renderer.PLAIN.render(findings.sorted()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "-", "1 + ", "x[", "1 ? 1 : "})
  void refusesDeepNesting(String level) {
    Source source =
        Source.of("deep.isa", "isa deep\n\"a\" 0x00\nconst C = " + level.repeat(50_000));
    Refusal refusal = assertThrows(Refusal.class, () -> Descriptions.load(source));
    assertEquals(FileCode.TOO_DEEP, refusal.findings().getFirst().code());
  }
}
