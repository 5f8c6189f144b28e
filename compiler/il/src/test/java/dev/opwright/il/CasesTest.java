package dev.opwright.il;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.testsupport.Cases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CasesTest {
  static List<Path> runs() {
    return Cases.in("run", ".ssa");
  }

  static List<Path> refusals() {
    return Cases.in("refused", ".ssa");
  }

  static List<Path> optimizations() {
    return Cases.in("optimize", ".ssa");
  }

  private static Program read(Path source) throws IOException {
    return Runs.parse(source.getFileName().toString(), Files.readString(source));
  }

  private static Path expected(Path source) {
    return Path.of(source + ".expected");
  }

  /** A case returns 0, or the number of the check that failed. */
  @ParameterizedTest
  @MethodSource("runs")
  void passesItsOwnChecksInEveryForm(Path source) throws IOException {
    Program program = read(source);
    String printed = Printer.print(program);
    Program reread = Runs.parse("printed", "\uFEFF" + printed.replace("\n", "\r\n"));
    assertEquals(printed, Printer.print(reread));
    for (Program form : List.of(program, reread, Optimizer.optimize(program))) {
      assertEquals("exit 0\n", Runs.transcript(form, null, "case"));
    }
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void namesEachMistakeOrFaultAtItsPlace(Path source) {
    Refusal refusal =
        assertThrows(
            Refusal.class,
            () -> Runs.transcript(Runs.link(List.of(read(source)), List.of()), null));
    Cases.assertMatches(expected(source), refusal.getMessage());
  }

  @ParameterizedTest
  @MethodSource("optimizations")
  void optimizesAsRecorded(Path source) throws IOException {
    Cases.assertMatches(expected(source), Printer.print(Optimizer.optimize(read(source))));
  }
}
