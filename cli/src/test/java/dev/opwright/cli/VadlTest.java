package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands on a {@code .vadl} file, and on an {@code .isa} file that extends it. */
class VadlTest {
  private static final Path EXAMPLES = Tools.checkout().resolve("examples");
  private static final Path WREN = EXAMPLES.resolve("vadl/wren.vadl");
  private static final Path BOARD = EXAMPLES.resolve("vadl/wren-board.isa");

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({"vadl/hello.s, Hello from Wren", "modula2/Queens.mod, 8 queens: 92 solutions"})
  void runsOnTheHostThatAnIsaFileAdds(String program, String line) {
    assertEquals(
        new Cli(0, line + "\n", ""), Cli.run("run", "--isa", BOARD, EXAMPLES.resolve(program)));
  }

  @Test
  void agreesWithItself() {
    Cli result = Cli.run("verify", "--isa", WREN);
    assertTrue(result.out().endsWith(" passed, 0 failed\n"), result.toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mov a0, sp                       | 01e1
          addi R5, zero, -2                | 2005feff
          top: ret ; bnez a0, top          | 02f03101ffff
          beq a0, a1, 8                    | 30210400
          call 0x12345678                  | 510f78563412
          ldi a0, %page(0x12345678)        | 500145230100
          here: ldi a0, %away(here + 0x20) | 500120000000
          mac a0, a1, a2                   | 19210300
          """)
  void assembles(String lines, String bytes) throws IOException {
    assertEquals(bytes, HexFormat.of().formatHex(assembled(BOARD, lines.replace(';', '\n'))));
  }

  @Test
  void disassemblesAnyBytesToSourceThatGivesThemBack() throws IOException {
    byte[] bytes = new byte[20_000];
    new Random(1).nextBytes(bytes);
    Path image = Files.write(folder.resolve("random.bin"), bytes);
    String source = Cli.run("dis", "--isa", WREN, image, "--source", "--sweep").out();
    assertTrue(source.contains("mov ") && source.contains("bltu "), source);
    assertArrayEquals(bytes, assembled(WREN, source));
  }

  @Test
  void explainsABehaviourThatEndsInAMacrosArgument() {
    String text = Cli.run("explain", "--isa", WREN, "ldw a0, 4(sp)").out();
    assertTrue(text.contains("let address = R(b) + number in $effect\n"), text);
  }

  @Test
  void countsTheBytesOfABigEndianFormatFromItsTop() throws IOException {
    String text = Files.readString(WREN).replace("memory MEM", "[bigEndian] memory MEM");
    Path big =
        Files.writeString(
            folder.resolve("big.vadl"),
            text.substring(0, text.indexOf("  record Operation"))
                + """
                instruction mov : Short = R(a) := R(b)
                encoding mov = { op = 1 }
                assembly mov = (mnemonic, " ", register(a), ", ", register(b)) }
                """);
    assertEquals("3201", HexFormat.of().formatHex(assembled(big, "mov R2, R3")));
  }

  private byte[] assembled(Path description, String text) throws IOException {
    Path source = Files.writeString(folder.resolve("program.s"), text);
    Path output = folder.resolve("program.bin");
    assertEquals(new Cli(0, "", ""), Cli.run("asm", "--isa", description, source, "-o", output));
    return Files.readAllBytes(output);
  }
}
