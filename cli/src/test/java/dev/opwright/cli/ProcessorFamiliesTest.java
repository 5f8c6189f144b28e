package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The 6502's relatives and the 8080, and how a source selects one. */
class ProcessorFamiliesTest {
  @TempDir Path folder;

  private Cli assemble(String isa, String dialect, String lines) throws IOException {
    Path source = Files.writeString(folder.resolve("a.s"), " " + lines.replace("; ", "\n ") + "\n");
    return Cli.run(
        "asm",
        "--isa",
        isa,
        "--dialect",
        dialect,
        "--origin",
        0x1000,
        source,
        "-o",
        folder.resolve("a.bin"));
  }

  private byte[] output() throws IOException {
    return Files.readAllBytes(folder.resolve("a.bin"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"65C02", "6502X"})
  void everyFormIsThatOfCa65(String name) throws IOException {
    Path source =
        Files.copy(Path.of("src/test/cases/families", name + ".s"), folder.resolve("b.s"));
    assertEquals(
        0,
        Tools.run(folder, "cl65", "-t", "none", "--start-addr", "0x1000", source, "-o", "b.bin")
            .status());
    assertEquals(new Cli(0, "", ""), assemble("6502", "ca65", ".include \"b.s\""));
    assertArrayEquals(Files.readAllBytes(folder.resolve("b.bin")), output());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          6502  | acme     | !cpu 6510 {; lax $12; sbx #1; }; nop    | a712cb01ea
          6502  | ca65     | .setcpu "mine"; swap; .pc02; .p02; nop  |
          6502  | ca65     | .setcpu "mine"; swap; .p02; nop         | 02ea
          6502  | ca65     | stz 1; .pc02                            |
          65c02 | ca65     | stz 1; .p02; .ifp02; nop; .endif        | 6401ea
          65c02 | ca65     | .p02; stz 1                             |
          8080  | opwright | lxi h, 1; mov a, m; push psw; cpo 2; rst 7 | 2101007ef5e40200ff
          """)
  void aSourceSelectsItsProcessor(String isa, String dialect, String lines, String bytes)
      throws IOException {
    Files.writeString(
        folder.resolve("mine.isa"),
        "isa mine extends 6502\n\"swap\" 0x02 { a = a[3..0] ++ a[7..4] }");
    Cli run = assemble(isa, dialect, lines);
    assertEquals(bytes == null ? 1 : 0, run.status(), run::toString);
    assertTrue(bytes == null || HexFormat.of().formatHex(output()).equals(bytes));
  }

  @ParameterizedTest
  @CsvSource({"sim6502, 6502", "sim65c02, 65c02"})
  void programsOfSim65Run(String target, String isa) throws IOException {
    Path source = Files.copy(Path.of("src/test/cases/families/files.c"), folder.resolve("files.c"));
    assertEquals(0, Tools.run(folder, "cl65", "-t", target, "-O", source, "-o", "files").status());
    assertEquals(
        new Cli(7, "2 one\n", ""),
        Cli.run("run", "--isa", isa, "--dir", folder, folder.resolve("files"), "--", "one"));
  }

  @Test
  void compiledCodeRunsOnThe8080() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("a.c"), "volatile long n = 100000; int main(void) { return n / 999; }");
    assertEquals(new Cli(100, "", ""), Cli.run("run", "--isa", "8080", source));
  }
}
