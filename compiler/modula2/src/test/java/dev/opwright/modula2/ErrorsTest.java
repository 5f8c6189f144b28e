package dev.opwright.modula2;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.diagnostics.Source;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.runtime.LinkDriver;
import dev.opwright.testsupport.Cases;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mistakes, found while compiling or while running. */
class ErrorsTest {
  private static final Pattern MARK = Pattern.compile("\\(\\* ([EW]\\d{4}) \\*\\)");

  @TempDir Path folder;

  static List<Path> cases() {
    return Cases.in("errors", ".mod");
  }

  private static List<Diagnostic> findings(Path source) {
    var findings = new Diagnostics();
    var options =
        new CompilerOptions(
            32, 64, ByteOrder.LITTLE_ENDIAN, false, true, List.of(Path.of("src/test/cases/steps")));
    assertTrue(new LinkDriver(new Modula2(options), findings).linkWhole(List.of(source)).isEmpty());
    return findings.sorted();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void reportsExactlyTheMarkedLines(Path source) throws IOException {
    Source text = Source.read(source);
    List<String> marked =
        MARK.matcher(text.text())
            .results()
            .map(mark -> text.lineOf(mark.start()) + " " + mark.group(1))
            .sorted()
            .toList();
    List<Diagnostic> found = findings(source);
    assertEquals(
        marked,
        found.stream()
            .map(
                finding -> ((Diagnostic.AtPlace) finding).span().line() + " " + finding.code().id())
            .sorted()
            .toList());
    Cases.assertMatches(Run.beside(source, ".txt"), Renderer.PLAIN.render(found));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      textBlock =
          """
          a[i + 2] := 0 ! index out of range
          Open(a) ! index out of range
          c := i - 3 ! value out of range
          INC(small, 10) ! value out of range
          i := TRUNC(1.0E30 * FLOAT(i)) ! value out of range
          INCL(bits, i * 20) ! value out of range
          p^ := 1 ! NIL is dereferenced
          action ! NIL is dereferenced
          CASE i OF 1: END ! no CASE label matches
          i := 1 MOD (i - 2) ! division by zero
          i := Silent() ! function ends without RETURN
          """)
  void aCheckNamesFileAndLine(String statement, String message) throws IOException {
    Run run =
        Run.ofText(
            "MODULE T;\n"
                + "VAR a: ARRAY [1..3] OF INTEGER; i: INTEGER; c: CARDINAL; small: [0..9]; bits:"
                + " BITSET; p: POINTER TO INTEGER; action: PROC;\n"
                + "PROCEDURE Silent(): INTEGER; END Silent; PROCEDURE Open(v: ARRAY OF INTEGER);"
                + " BEGIN v[-i] := 0 END Open; BEGIN i := 2; "
                + statement
                + "\nEND T.",
            folder,
            "");
    assertEquals(
        new Run(1, "", folder.resolve("T.mod") + ":3: run-time error: " + message + "\n"), run);
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "NOT ", "1 + ", "a^"})
  void refusesEndlessNesting(String piece) throws IOException {
    String repeated = piece.equals("a^") ? "a" + "^".repeat(50_000) : piece.repeat(50_000);
    Path source =
        Files.writeString(folder.resolve("T.mod"), "MODULE T; BEGIN a := " + repeated + " END T.");
    assertEquals(
        List.of(FileCode.TOO_DEEP), findings(source).stream().map(Diagnostic::code).toList());
  }

  /** Whatever word is dropped from or swapped in a program, the compiler ends without crashing. */
  @Test
  void survivesDamagedPrograms() throws IOException {
    var random = new Random(8);
    int refused = 0;
    for (Path original :
        List.of(
            Path.of("src/test/cases/iso/Forms.mod"), Path.of("src/test/cases/steps/Records.mod"))) {
      List<String> words = List.of(Files.readString(original).split("\\b"));
      List<Integer> names =
          IntStream.range(0, words.size())
              .filter(at -> words.get(at).matches("\\w+"))
              .boxed()
              .toList();
      for (int trial = 0; trial < 100; trial++) {
        var damaged = new ArrayList<>(words);
        damaged.set(
            names.get(random.nextInt(names.size())),
            trial % 10 == 0 ? "" : words.get(names.get(random.nextInt(names.size()))));
        var findings = new Diagnostics();
        Path source = Files.writeString(folder.resolve("T.mod"), String.join("", damaged));
        assertEquals(
            new LinkDriver(new Modula2(CompilerOptions.DEFAULT), findings)
                .linkWhole(List.of(source))
                .isEmpty(),
            findings.hasErrors());
        refused += findings.hasErrors() ? 1 : 0;
      }
    }
    assertTrue(refused > 100);
  }
}
