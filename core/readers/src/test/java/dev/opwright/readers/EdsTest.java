package dev.opwright.readers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.passes.Observer;
import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.EdsListing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case states its outcome in its first line, and its listings after {@code # bytes:}. */
class EdsTest {
  static List<Path> cases() {
    return Cases.in("eds", ".eds");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void hasItsRightOutcome(Path file) throws IOException {
    String text = Files.readString(file);
    var findings = new Diagnostics();
    Source source = Source.of(file.getFileName().toString(), text);
    Processor processor = Descriptions.read(source, findings, Observer.NONE);
    String shown = Renderer.PLAIN.render(findings.sorted());
    assertEquals(text.startsWith("# Right outcome: reject"), processor == null, shown);
    if (processor == null || text.startsWith("# Right outcome: warn")) {
      assertFalse(shown.isEmpty());
      Cases.assertMatches(Path.of(file + ".expected"), shown);
    } else {
      assertEquals("", shown);
    }
    for (EdsListing listing : EdsListing.in(file)) {
      byte[] bytes = listing.bytes();
      Instruction found = processor.decoder().decode(bytes, 0, bytes.length, 0);
      assertEquals(
          listing.expected(), found == null ? "unknown /1" : found + " /" + found.form().length());
    }
  }

  @Test
  void aRunOfPrefixesEndsAtTheLongestInstruction() {
    Processor processor = load("root i; i = 0x66 i | \"nop\": 0x90; %% \"%s\" = i;");
    byte[] bytes = new byte[5000];
    Arrays.fill(bytes, (byte) 0x66);
    bytes[4999] = (byte) 0x90;
    assertNull(processor.decoder().form(bytes, 5000 - 129, 5000));
    assertEquals(128, processor.decoder().form(bytes, 5000 - 128, 5000).length());
  }

  @ParameterizedTest
  @ValueSource(strings = {"r%s = 0 r%s;", "r%s = r%s(1) r%2$s(1);"})
  void refusesRulesThatNestOrMultiplyWithoutBound(String link) {
    var text = new StringBuilder("root r0;");
    int last = link.contains("(") ? 60 : 20_000;
    for (int rule = 0; rule < last; rule++) {
      text.append(link.formatted(rule, rule + 1));
    }
    text.append("r" + last + " = \"x\": 1; %% \"%s\" = r" + last + ";");
    Refusal refusal = assertThrows(Refusal.class, () -> load(text.toString()));
    assertEquals(IsaCode.TOO_COMPLEX, refusal.findings().getFirst().code());
  }

  @Test
  void survivesMutation() throws IOException {
    var random = new Random(5);
    String[] splinters = "; | ( ) [ ] : %% \" 0x 1 (9) (64) (65) root i , = \\u %".split(" ");
    int accepted = 0;
    for (Path file : cases()) {
      String clean = Files.readString(file).replaceAll("#.*\n", "");
      for (int round = 0; round < 60 && clean.length() < 2000; round++) {
        int at = random.nextInt(clean.length());
        String splinter = splinters[random.nextInt(splinters.length)];
        String text =
            new StringBuilder(clean).replace(at, at + random.nextInt(3), splinter).toString();
        var findings = new Diagnostics();
        Processor processor = Descriptions.read(Source.of("m.eds", text), findings, Observer.NONE);
        assertEquals(processor == null, findings.hasErrors(), text);
        for (int first = 0; processor != null && first < 256; first++) {
          byte[] bytes = new byte[20];
          bytes[0] = (byte) first;
          Instruction found = processor.decoder().decode(bytes, 0, bytes.length, 0);
          accepted += found == null || found.text().isEmpty() ? 0 : 1;
        }
      }
    }
    assertTrue(accepted > 0);
  }

  private static Processor load(String text) {
    return Descriptions.load(Source.of("test.eds", text));
  }
}
