package dev.opwright.readers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostic;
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
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          fn less(a, b) = a                 | `less` is defined twice
          const less = 1                    | `less` is defined twice
          register a: u16                   | `a` is defined twice
          if true { view b = a }            | `b` is defined twice
          modifier "%lo"(v: u8) = v + 1     | `modifier %lo` is defined twice
          interrupt tick when a == 1 {}     | `interrupt tick` is defined twice
          replace fn lesser(a, b) = a       | no earlier file defines `lesser`
          replace fn less(a, b) = a > b     |
          replace register a, b: u8         |
          replace modifier "%lo"(v: u8) = v |
          const N = 2                       |
          type word = u16                   |
          on reset { a = 1 }                |
          elf { machine: 2 }                |
          """)
  void aRedefinitionMustBeMeant(String line, String message, @TempDir Path folder)
      throws IOException {
    Files.writeString(
        folder.resolve("parent.isa"),
        """
        isa parent
        const N = 1
        type word = u8
        register a, b: u8
        fn less(a, b) = a < b
        modifier "%lo"(v: u8) = v
        interrupt tick when a == 0 {}
        on reset { a = 0 }
        elf { machine: 1 }
        "nop" 0x00
        """);
    Path child =
        Files.writeString(folder.resolve("child.isa"), "isa child extends parent\n" + line);
    var findings = new Diagnostics();
    Descriptions.read(Source.read(child), findings, Observer.NONE);
    assertEquals(
        message, findings.sorted().stream().map(Diagnostic::message).findFirst().orElse(null));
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
