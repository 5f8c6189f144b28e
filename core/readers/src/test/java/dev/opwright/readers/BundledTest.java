package dev.opwright.readers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import dev.opwright.isa.verify.DescriptionChecks;
import dev.opwright.isa.verify.SelfCheck;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BundledTest {
  static List<String> names() {
    return Locator.BUNDLED;
  }

  @ParameterizedTest
  @MethodSource("names")
  void agreesWithItself(String name) {
    Processor processor = Descriptions.load(name);
    var findings = new Diagnostics();
    DescriptionChecks.thorough(processor, findings);
    String report = SelfCheck.report(processor, findings);
    assertEquals(List.of(), findings.sorted());
    assertFalse(report.contains("sampled on"), report);
    processor.forms().forEach(form -> assertNotNull(form.behaviour(), form.toString()));
  }

  @Test
  void readsTheSameFromAnUntidyFile() {
    String text = Locator.find("6502").text();
    String untidy = "\uFEFF" + text.replace("  ", "\t").replace("\n", " // é\r\n\r\n").strip();
    assertEquals(
        Descriptions.load("6502").forms().toString(),
        Descriptions.load(Source.of("untidy.isa", untidy)).forms().toString());
  }
}
