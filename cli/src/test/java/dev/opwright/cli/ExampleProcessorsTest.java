package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExampleProcessorsTest {
  private static final Path EXAMPLES = Tools.checkout().resolve("examples");

  @ParameterizedTest
  @CsvSource({
    "hack, processors/hack.asm, ABCDEFGHIJKLMNOPQRSTUVWXYZ, 1",
    "mips, processors/mips.s, big-endian, 3",
    "mips, modula2/Queens.mod, 8 queens: 92 solutions, 1",
    "msp430, processors/msp430.asm, stepping along, 1",
    "msp430, modula2/Queens.mod, 8 queens: 92 solutions, 1"
  })
  void runsItsProgram(String name, String program, String line, int times) {
    assertEquals(
        new Cli(0, (line + "\n").repeat(times), ""),
        Cli.run("run", "--isa", description(name), EXAMPLES.resolve(program)));
  }

  @ParameterizedTest
  @CsvSource({"hack", "mips"})
  void agreesWithItself(String name) {
    Cli result = Cli.run("verify", "--isa", description(name));
    assertTrue(result.out().endsWith(" passed, 0 failed\n"), result.toString());
  }

  @ParameterizedTest
  @CsvSource({"mips, compiler: ready", "hack, no way to jump"})
  void checkSaysWhetherItCanBeCompiledFor(String name, String verdict) {
    Cli result = Cli.run("check", description(name));
    assertTrue(result.out().endsWith(verdict + "\n"), result.toString());
  }

  @Test
  void checkRefusesAnUnknownDialect(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("x.isa"), "isa x extends z80\nassembly { dialect: \"gnuu\" }");
    Cli result = Cli.run("check", file);
    assertEquals(1, result.status());
    assertTrue(result.err().contains("did you mean `gnu`?"), result.err());
  }

  private static Path description(String name) {
    return EXAMPLES.resolve("processors/" + name + ".isa");
  }
}
