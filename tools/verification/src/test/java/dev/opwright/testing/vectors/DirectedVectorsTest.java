package dev.opwright.testing.vectors;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.readers.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
