package dev.opwright.modula2;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.il.Program;
import dev.opwright.il.link.Checker;
import dev.opwright.il.run.Host;
import dev.opwright.il.run.Interpreter;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.runtime.LinkDriver;
import dev.opwright.testsupport.Cases;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What a program left when the IL interpreter ran it. */
record Run(int status, String out, String err) {
  static CompilerOptions options(int wordBits, int pointerBits, boolean iso) {
    return new CompilerOptions(
        wordBits, pointerBits, ByteOrder.LITTLE_ENDIAN, iso, true, List.of());
  }

  static Program compile(CompilerOptions options, Path... files) {
    var findings = new Diagnostics();
    Optional<Program> program =
        new LinkDriver(new Modula2(options), findings).linkWhole(List.of(files));
    program.ifPresent(linked -> Checker.check(linked, findings));
    assertEquals("", Renderer.PLAIN.render(findings.sorted()));
    return program.orElseThrow();
  }

  static Run of(Program program, Path folder, String input) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var host =
        new Host(
            new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
            out,
            err,
            List.of("test"),
            folder);
    int status = Interpreter.run(program, host, 500_000_000).status();
    return new Run(
        status, out.toString(StandardCharsets.ISO_8859_1), err.toString(StandardCharsets.UTF_8));
  }

  static Run ofText(String text, Path folder, String input) throws IOException {
    return of(
        compile(CompilerOptions.DEFAULT, Files.writeString(folder.resolve("T.mod"), text)),
        folder,
        input);
  }

  /** The file beside a source that has another ending. */
  static Path beside(Path source, String ending) {
    return Path.of(source.toString().replaceAll("\\.\\w+$", ending));
  }

  /** The programs of a folder of cases: those with an expected output. */
  static List<Path> programs(String folder, String ending) {
    return Cases.in(folder, ".expected").stream()
        .map(expected -> beside(expected, ending))
        .toList();
  }
}
