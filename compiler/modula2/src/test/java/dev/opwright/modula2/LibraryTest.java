package dev.opwright.modula2;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.il.Data;
import dev.opwright.il.Function;
import dev.opwright.il.Program;
import dev.opwright.modula2.options.CompilerOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The library, against Java's arithmetic. */
class LibraryTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {16, 32, 64})
  void everyModuleCompiles(int bits) throws IOException {
    try (var files = Files.list(Path.of("src/main/resources/dev/opwright/modula2/library"))) {
      String names =
          files
              .map(file -> file.getFileName().toString())
              .filter(name -> name.endsWith(".def"))
              .map(name -> name.replace(".def", ""))
              .sorted()
              .collect(Collectors.joining(", "));
      Path source =
          Files.writeString(
              folder.resolve("T.mod"), "MODULE T; IMPORT libc, libm, " + names + "; END T.");
      assertEquals(
          new Run(0, "", ""),
          Run.of(Run.compile(Run.options(bits, bits, bits == 32), source), folder, ""));
    }
  }

  @Test
  void realNumbersSurviveReadingAndPrinting() throws IOException {
    var random = new Random(8);
    var values =
        new ArrayList<>(
            List.of(
                0.0, 1.0, 0.1, 1e22, 1e23, Double.MIN_VALUE, Double.MIN_NORMAL, -Double.MAX_VALUE));
    random
        .longs(60)
        .mapToDouble(Double::longBitsToDouble)
        .filter(Double::isFinite)
        .forEach(values::add);
    assertEquals(values, evaluate("x", values));
  }

  private List<Double> evaluate(String expression, List<Double> values) throws IOException {
    String program =
        """
        MODULE T; IMPORT libc, libm, RealInOut; VAR x: REAL;
        BEGIN LOOP
          RealInOut.ReadReal(x); IF NOT RealInOut.Done THEN EXIT END; libc.printf("%.17g\\n", EXPRESSION)
        END END T.
        """
            .replace("EXPRESSION", expression);
    String input = values.stream().map(Object::toString).collect(Collectors.joining("\r\n"));
    return Run.ofText(program, folder, input).out().lines().map(Double::valueOf).toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"InOut.WriteInt(i, 4)", "SWholeIO.WriteInt(i, 4)", "libc.printf('%d', i)"})
  void printingIntegersStaysSmall(String statement) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("T.mod"),
            "MODULE T; IMPORT InOut, SWholeIO, libc; VAR i: INTEGER; BEGIN "
                + statement
                + " END T.");
    Program program = Run.compile(Run.options(16, 16, false), source);
    assertEquals(
        List.of(),
        program.functions().stream()
            .map(Function::name)
            .filter(name -> name.matches("lib\\.(Decimals|RealText|Heap).*"))
            .toList());
    assertTrue(program.data().stream().mapToLong(Data::size).sum() < 400);
  }

  @Test
  void stringsKeepTheBytesOfTheFile() throws IOException {
    String text =
        "MODULE T; (* é *)\r\n"
            + "IMPORT InOut;\r\n"
            + "BEGIN\tInOut.WriteString('£') END T.\r\n"
            + "Who's there?";
    assertEquals("Â£", Run.ofText("\uFEFF" + text, folder, "").out());
    Path latin = Files.writeString(folder.resolve("T.mod"), text, StandardCharsets.ISO_8859_1);
    assertEquals("£", Run.of(Run.compile(CompilerOptions.DEFAULT, latin), folder, "").out());
  }

  @Test
  void modula2AndIlCallEachOther() throws IOException {
    Files.writeString(
        folder.resolve("Twice.def"),
        "DEFINITION MODULE FOR \"C\" Twice; PROCEDURE twice(n: INTEGER): INTEGER; PROCEDURE"
            + " putchar(c: INTEGER); END Twice.");
    Path il =
        Files.writeString(
            folder.resolve("twice.ssa"),
            "export function w $twice(w %n) {\n@start\n%a =w call $T.Add(w %n, w %n)\nret %a\n}\n");
    Path main =
        Files.writeString(
            folder.resolve("T.mod"),
            "MODULE T; IMPORT Twice; PROCEDURE Add(a, b: INTEGER): INTEGER; BEGIN RETURN a + b END"
                + " Add; BEGIN Twice.putchar(Twice.twice(33)) END T.");
    assertEquals(
        new Run(0, "B", ""), Run.of(Run.compile(CompilerOptions.DEFAULT, main, il), folder, ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      textBlock =
          """
          PROCEDURE P(VAR s: ARRAY OF CHAR); BEGIN s := "abc" END P; BEGIN P(two) ! value out of range
          BEGIN SRealIO.WriteFixed(0.5, 500, 0)                                   ! over 399 characters
          """)
  void textThatDoesNotFitIsAnError(String body, String message) throws IOException {
    Run run =
        Run.ofText(
            "MODULE T; IMPORT SRealIO; VAR two: ARRAY [0..1] OF CHAR; " + body + " END T.",
            folder,
            "");
    assertTrue(run.status() == 1 && run.err().contains(message), run.toString());
  }

  @Test
  void aStringKeepsItsBytes() throws IOException {
    for (var charset : List.of(StandardCharsets.ISO_8859_1, StandardCharsets.UTF_8)) {
      byte[] word = "Héllo".getBytes(charset);
      String expected = new String(word, StandardCharsets.ISO_8859_1);
      Path il =
          Files.writeString(
              folder.resolve("t.ssa"),
              "data $t = { b \"Héllo\" }\n"
                  + "export function w $main() {\n"
                  + "@s\n"
                  + "call $write(w 1, l $t, l "
                  + word.length
                  + ")\nret 0\n}",
              charset);
      Path source =
          Files.writeString(
              folder.resolve("T.mod"),
              "MODULE T; IMPORT InOut; BEGIN InOut.WriteString('Héllo') END T.",
              charset);
      for (Path file : List.of(il, source)) {
        assertEquals(
            expected, Run.of(Run.compile(CompilerOptions.DEFAULT, file), folder, "").out());
      }
    }
  }
}
