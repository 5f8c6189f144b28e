package dev.opwright.testing.vectors;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectedVectorsTest {
  private static final Path SMALL = Path.of("src/test/cases/directed/small.isa");

  @TempDir static Path folder;
  private static Path vectors;
  private static String report;

  @BeforeAll
  static void write() throws IOException {
    vectors = folder.resolve("small.jsonl");
    var maker = new VectorMaker(Descriptions.load(SMALL.toString()), 0);
    Files.write(vectors, maker.make(vectors, 0, true));
    report = maker.report().details();
  }

  private static List<String> failures(Path isa) {
    var failures = new ArrayList<String>();
    new VectorRun(Descriptions.load(isa.toString()), new Diagnostics(), failures::add).run(vectors);
    return failures;
  }

  @Test
  void theReportSaysWhatCannotBeReached() throws IOException {
    Path expected = Path.of(SMALL + ".expected");
    if (Boolean.getBoolean("bless")) {
      Files.writeString(expected, report);
    }
    assertEquals(Files.readString(expected), report);
  }

  @Test
  void theyPassOnEveryEngine() {
    assertEquals(List.of(), failures(SMALL));
  }

  @Test
  void aFileIsMeasuredByWhatItHoldsAndCompares() throws IOException {
    Processor small = Descriptions.load(SMALL.toString());
    assertEquals(1, VectorMeasure.of(small, List.of(vectors)).caught());
    String text = Files.readString(vectors);
    Path some =
        Files.writeString(folder.resolve("some.jsonl"), text.replaceAll(".*\"key .*\n", ""));
    assertTrue(missed(small, some).allMatch(it -> it.contains(": key ")));
    assertTrue(missed(small, some).anyMatch(it -> it.contains("`skip` is left out")));
    Files.writeString(some, text.replaceAll("(\"final\".*),\"cause\":\\d+", "$1"));
    assertTrue(missed(small, some).anyMatch(it -> it.contains("`cause = 7` is left out")));
  }

  private static Stream<String> missed(Processor processor, Path file) {
    return VectorMeasure.of(processor, List.of(file))
        .details()
        .lines()
        .filter(it -> it.startsWith("missed: "));
  }

  @Test
  void aDelayedJumpIsCompared() throws IOException {
    Path isa = Path.of("src/test/cases/odd.isa");
    Processor right = Descriptions.load(isa.toString());
    Path file = folder.resolve("odd.jsonl");
    var maker = new VectorMaker(right, 0);
    Files.write(file, maker.make(file, 0, true));
    assertEquals(1, maker.report().caught());
    String text = Files.readString(isa);
    for (String wrong : List.of("if !z {", "if z {", "if 0 {", "if 1 {")) {
      Path copy = Files.createTempFile(folder, "odd", ".isa");
      Files.writeString(copy, text.replace("if !z {", wrong));
      var failures = new ArrayList<String>();
      new VectorRun(Descriptions.load(copy.toString()), new Diagnostics(), failures::add).run(file);
      assertEquals(wrong.equals("if !z {"), failures.isEmpty(), wrong);
      assertTrue(failures.stream().allMatch(it -> it.contains("the delayed jump is")), wrong);
    }
    Files.writeString(file, Files.readString(file).replaceAll(",\"delayed\":\\w+", ""));
    assertTrue(missed(right, file).anyMatch(it -> it.contains("`delayed pc = ")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"initial":{},"final":{"pc":9},"final":{}}   | `final` is given twice
          [{"initial":{},"final":{"pc":9,"pc":1}}]     | `pc` is given twice
          {"initial":{"ram":[[5,1],[5,2]]},"final":{}} | `ram` has two values at 5
          """)
  void aVectorThatContradictsItselfIsRefused(String text, String said) throws IOException {
    Path file = Files.writeString(folder.resolve("twice.json"), text);
    Refusal refusal = assertThrows(Refusal.class, () -> VectorFile.read(file, (_, _) -> {}));
    assertTrue(refusal.getMessage().contains(said), refusal::getMessage);
  }

  /** These faults are planted in the text, so they do not depend on the measure. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          { skip }         | { }                    | key
          sum[16]          | sum[15]                | add
          0xBEEF           | 0xBEEE                 | ld
          cause = 7        | cause = 6              | ld
          0x200            | 0x202                  | interrupt irq
          served += 1      | served -= 1            | interrupt irq
          { trap syscall } | { }                    | no trap, expected `syscall`
          trap syscall     | trap other             | `other`
          "call"           | "new" 0x42 { }\\n"call" | illegal 42
          """)
  void aFaultInTheDescriptionIsCaught(String right, String wrong, String named) throws IOException {
    String text = Files.readString(SMALL).replace(right, wrong.translateEscapes());
    List<String> failures =
        failures(Files.writeString(Files.createTempFile(folder, "wrong", ".isa"), text));
    assertFalse(failures.isEmpty());
    assertTrue(failures.stream().allMatch(it -> it.contains(named)), failures::toString);
  }
}
