package dev.opwright.c;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.DataModel;
import dev.opwright.il.Program;
import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.Tools;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CasesTest {
  private static final List<DataModel> MODELS =
      List.of(
          Compiles.LP64,
          DataModel.of(32, 32, ByteOrder.BIG_ENDIAN),
          DataModel.of(16, 16, ByteOrder.LITTLE_ENDIAN),
          new DataModel(16, 16, ByteOrder.BIG_ENDIAN, false, 64, 64, 16, 1, false, List.of()));

  static List<Path> programs() {
    return Cases.in("run", ".c");
  }

  /** Debian's gcc 12 has too little of C23. */
  static List<Path> programsForGcc() {
    return programs().stream().filter(it -> !it.endsWith("c23.c")).toList();
  }

  static List<Path> mistakes() {
    return Cases.in("findings", ".c");
  }

  static List<Path> texts() {
    return Cases.in("preprocess", ".c");
  }

  @ParameterizedTest
  @MethodSource("programs")
  void aProgramPassesItsChecksOnEveryModel(Path file) {
    for (DataModel model : MODELS) {
      Program program = Compiles.program(Source.read(file), model, "-g");
      assertEquals(
          0, Compiles.status(program, false), () -> "the line after the failed check, on " + model);
      assertEquals(0, Compiles.status(program, true), () -> "optimised, on " + model);
    }
  }

  @ParameterizedTest
  @MethodSource("programsForGcc")
  void gccAgreesWithTheChecks(Path file, @TempDir Path folder) {
    Tools.output(folder, "gcc", "-w", file.toAbsolutePath(), "-o", "program");
    assertEquals(0, Tools.run(folder, folder.resolve("program")).status());
  }

  /**
   * A comment {@code //~} lists the findings of its line, so that blessing cannot hide a change.
   */
  @ParameterizedTest
  @MethodSource("mistakes")
  void findingsAreAsMarked(Path file) {
    Source source = Source.read(file);
    var findings = new Diagnostics();
    Compiles.compiler(Compiles.ILP32, "-Wall", "-Wextra").compile(source, findings);
    var marked = new ArrayList<String>();
    for (int line = 1; line <= source.lineCount(); line++) {
      String[] parts = source.line(line).split("//~ ", -1);
      for (String code : parts.length > 1 ? parts[1].split(" ", -1) : new String[0]) {
        marked.add(line + " " + code);
      }
    }
    var found = new ArrayList<String>();
    for (Diagnostic finding : findings.sorted()) {
      if (finding instanceof Diagnostic.AtPlace placed
          && placed.span().source().name().equals(source.name())) {
        found.add(placed.span().line() + " " + finding.code().id());
      }
    }
    Cases.assertMatches(
        Path.of(file + ".expected"),
        Renderer.PLAIN
            .render(findings.sorted())
            .replaceAll(" //~.*", "")
            .replace(file.getParent() + "/", ""));
    assertEquals(marked.stream().sorted().toList(), found.stream().sorted().toList());
  }

  private static String preprocess(Path file, String... options) {
    return Compiles.compiler(Compiles.LP64, options)
        .preprocess(Source.read(file), new Diagnostics())
        .orElseThrow()
        .result();
  }

  @ParameterizedTest
  @MethodSource("texts")
  void preprocessedTextIsAsExpected(Path file) {
    Cases.assertMatches(
        Path.of(file + ".expected"), preprocess(file).replace(file.getParent() + "/", ""));
  }

  @ParameterizedTest
  @MethodSource("texts")
  void gccGivesTheSameTokens(Path file) {
    assertEquals(
        withoutSpaces(Tools.output(Path.of("."), "gcc", "-E", "-P", file)),
        withoutSpaces(preprocess(file, "-P")));
  }

  /** Those in strings stay, since {@code #} must get them right. */
  private static String withoutSpaces(String text) {
    return text.replaceAll("(\"(?:\\\\.|[^\"\\\\])*\")|\\s+", "$1");
  }
}
