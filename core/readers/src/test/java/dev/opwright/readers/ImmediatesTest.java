package dev.opwright.readers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.verify.SelfCheck;
import dev.opwright.testsupport.Cases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The words come from llvm-mc and GNU as. Each is a number, stored with its low byte first. */
class ImmediatesTest {
  static List<Path> cases() {
    return Cases.in("immediates", ".words");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesTheWordsAndRefusesTheRest(Path file) throws IOException {
    String name = file.getFileName().toString().replace(".words", ".isa");
    Processor processor = Descriptions.load("../../examples/immediates/" + name);
    processor.description().instructions().operands().forEach(it -> assertNull(it.encoder()));
    for (String line : Files.readAllLines(file)) {
      String[] sides = line.split(" => ");
      Encoding encoding = processor.encoder().encode(sides[0], 0, Set.of());
      String actual =
          encoding instanceof Encoding.Bytes(byte[] it) ? HexFormat.of().formatHex(it) : "refused";
      assertEquals(sides[1].equals("refused") ? "refused" : stored(sides[1]), actual, line);
    }
    var findings = new Diagnostics();
    String report = SelfCheck.report(processor, findings);
    assertEquals(List.of(), findings.sorted());
    assertFalse(report.contains("sampled on"), report);
  }

  private static String stored(String words) {
    var bytes = new StringBuilder();
    for (String word : words.split(" ")) {
      for (int at = word.length(); at > 0; at -= 2) {
        bytes.append(word, at - 2, at);
      }
    }
    return bytes.toString();
  }
}
