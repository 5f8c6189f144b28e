package dev.opwright.readers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.passes.Observer;
import dev.opwright.testsupport.Cases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class VadlMistakesTest {
  private static final String SMALLEST =
      """
      instruction set architecture Small = {
        register A : Bits<8>
        format F : Bits<8> = { op : Bits<8> }
        instruction one : F = A := 1
        encoding one = { op = 1 }
        assembly one = mnemonic
        %s
      }
      """;

  static List<Path> cases() {
    return Cases.in("vadl/mistakes", ".vadl");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void reportsEachMistakeAtItsPlace(Path file) {
    Refusal refusal = assertThrows(Refusal.class, () -> Descriptions.load(file.toString()));
    String folder = file.getParent() + file.getFileSystem().getSeparator();
    Cases.assertMatches(Path.of(file + ".expected"), refusal.getMessage().replace(folder, ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "-", "1 + ", "A(", "if true then 1 else ", "let a = 1 in "})
  void refusesDeepNesting(String level) {
    assertEquals(FileCode.TOO_DEEP, refusal("constant c = " + level.repeat(50_000) + "1").code());
  }

  static Stream<String> endless() {
    return Stream.of(
        chain(
            "model m0 () : Ex = { 1 }",
            "model m%2$d () : Ex = { $m%1$d() + $m%1$d() }",
            "constant c = $m60()"),
        chain(
            "model m0 (a : Id) : Id = { $a }",
            "model m%2$d (a : Id) : Id = { $m%1$d(AsId($a, $a)) }",
            "constant $m60(a) = 1"),
        chain("record r0 (a : Id)", "record r%2$d (a : r%1$d, b : r%1$d)", ""),
        chain(
            "function f0 (a : Bits<8>) -> Bits<8> = a",
            "function f%2$d (a : Bits<8>) -> Bits<8> = f%1$d(a) + f%1$d(a + 1)",
            ""),
        chain("constant s0 = \"ab\"", "constant s%2$d = (s%1$d, s%1$d)", ""),
        chain("constant n0 = 3", "constant n%2$d = n%1$d * n%1$d", ""),
        chain("constant v0 = 1 as Bits<8>", "constant v%2$d = (v%1$d, v%1$d)", ""),
        "model m (a : IsaDefs) : IsaDefs = { $m($a $a) } $m(constant c = 1)",
        "constant c = forall i in 0..60000, j in 0..60000 fold + with i");
  }

  /** Sixty definitions, each of which is twice the one before. */
  private static String chain(String first, String step, String last) {
    return IntStream.range(0, 60)
        .mapToObj(at -> step.formatted(at, at + 1))
        .collect(Collectors.joining("\n", first + "\n", "\n" + last));
  }

  @ParameterizedTest
  @MethodSource("endless")
  void refusesWhatGrowsWithoutBounds(String definitions) {
    assertEquals(IsaCode.TOO_COMPLEX, refusal(definitions).code());
  }

  @Test
  void refusesFilesThatImportEachOther(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("a.vadl"), "import b");
    Files.writeString(folder.resolve("b.vadl"), "import a");
    Refusal refusal =
        assertThrows(Refusal.class, () -> Descriptions.load(folder.resolve("a.vadl").toString()));
    assertEquals(IsaCode.RECURSION, refusal.findings().getFirst().code());
  }

  @Test
  void listsWhatItSkipsInOneNote() {
    String rest =
        """
        micro architecture Pipe implements Small = { stage FETCH -> (fr : FetchResult) = { fr := fetchNext } }
        application binary interface Calls for Small = {
          size_t type = unsigned int  special call instruction = one  pseudo return instruction = one }
        assembly description Text for Calls = { grammar = { One @instruction : mnemonic = "one" @operand ; } }
        processor Chip implements Small with Pipe for Calls = { reset = A := 7 }
        """;
    var findings = new Diagnostics();
    Processor processor =
        Descriptions.read(
            Source.of("s.vadl", SMALLEST.formatted("") + rest), findings, Observer.NONE);
    assertNotNull(processor);
    assertEquals(
        List.of(IsaCode.SKIPPED), findings.sorted().stream().map(Diagnostic::code).toList());
    String note = Renderer.PLAIN.render(findings.sorted());
    assertTrue(
        note.contains("the microarchitecture") && note.contains("the assembly grammar"), note);
  }

  private static Diagnostic refusal(String definitions) {
    Source source = Source.of("limit.vadl", SMALLEST.formatted(definitions));
    return assertThrows(Refusal.class, () -> Descriptions.load(source)).findings().getFirst();
  }
}
