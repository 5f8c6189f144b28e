package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The console functions, as the CP/M 2.2 manual describes them. */
class CpmTest {
  private static final String PRINT_A = "ld e, a; ld c, 2; call 5; ";
  private static final String READ_LINE =
      "ld de, line; ld c, 10; call 5; ld a, (line + 1); ld e, a; ld d, 0; ld hl, line + 2; add hl,"
          + " de; ld (hl), '$'; ld de, line + 2; ld c, 9; call 5; ";

  @TempDir Path folder;

  private Path source(String text) throws IOException {
    return Files.writeString(
        folder.resolve("t.asm"),
        " org 0x100\n "
            + text.replace("; ", "\n ")
            + "\n ret\nline: db 4\n ds 9\ntabs: db \"a\", 9, \"b\", 9, 13, 10, 9, \"$\"\n");
  }

  private Cli run(String input, String text) throws IOException {
    return Cli.runWithInput(input, "run", "--isa", "z80", "--max-steps", 100_000, source(text));
  }

  static List<Arguments> cases() {
    return List.of(
        Arguments.of("abcdef\n", READ_LINE + "ld c, 1; call 5; " + PRINT_A, "abcde"),
        Arguments.of("ab\bc\177d\n", READ_LINE, "ad"),
        Arguments.of("ab\025c\030d\022\005e\n", READ_LINE, "de"),
        Arguments.of("\u00e9\n", READ_LINE, "C)"),
        Arguments.of("\003a\n", READ_LINE + "ld a, 'x'; " + PRINT_A, ""),
        Arguments.of("", "ld de, tabs; ld c, 9; call 5", "a       b       \r\n        "),
        Arguments.of("", "ld a, 9; " + PRINT_A + "ld e, 9; ld c, 6; call 5", "        \t"),
        Arguments.of(
            "ab", "ld c, 11; call 5; or a; ld c, 1; call nz, 5; ld c, 1; call 5; " + PRINT_A, "a"),
        Arguments.of("ab", "poll: ld c, 6; ld e, 255; call 5; or a; jr z, poll; " + PRINT_A, "a"),
        Arguments.of(
            "ab", "poll: ld c, 11; call 5; inc a; jr nz, poll; ld c, 1; call 5; " + PRINT_A, "a"),
        Arguments.of("", "ld bc, 0x770C; call 5; add a, b; add a, l; add a, h; " + PRINT_A, "D"),
        Arguments.of(
            "",
            "ld e, 'I'; ld c, 8; call 5; ld c, 7; call 5; " + PRINT_A + "ld a, (3); " + PRINT_A,
            "II"),
        Arguments.of(
            "",
            "ld e, 3; ld c, 32; call 5; ld e, 255; ld c, 32; call 5; add a, '0'; " + PRINT_A,
            "3"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void functionsDoWhatTheManualSays(String input, String text, String output) throws IOException {
    assertEquals(new Cli(0, output, ""), run(input, text));
  }

  @Test
  void filesNeedAFolder() throws IOException {
    Cli run = run("", "ld de, 0x5C; ld c, 15; call 5");
    assertTrue(run.status() == 1 && run.err().contains("--dir"), run::toString);
  }

  /** Each number is a function, which is called on the first control block. Results are printed. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          OLD.TXT  | 15 20 20 20 16       | 00010 | Old.txt 130
          old.*    | 17 18                | 0/    | Old.txt 130
          none     | 15 17 19 16          | ////  | Old.txt 130
          ../x     | 22                   | /     | Old.txt 130
          *.*      | 19 22 17             | 0//   | ''
          new      | 22 21 21 36 34 16    | 000000 | NEW 384, Old.txt 130
          old.txt  | 15 35 33 40 33       | 00100 | Old.txt 384
          old.txt  | 22                   | 0     | Old.txt 0
          """)
  void filesAreThoseOfTheFolder(String name, String functions, String results, String after)
      throws IOException {
    Path disk = Files.createDirectory(folder.resolve("disk"));
    Files.write(disk.resolve("Old.txt"), new byte[130]);
    String calls =
        functions.replaceAll("(\\d+) ?", "ld de, 0x5C; ld c, $1; call 5; add a, '0'; " + PRINT_A);
    assertEquals(
        new Cli(0, results, ""),
        Cli.run("run", "--isa", "z80", "--dir", disk, source(calls + "nop"), "--", name));
    try (var files = Files.list(disk)) {
      assertEquals(
          after,
          String.join(
              ", ",
              files.sorted().map(it -> it.getFileName() + " " + it.toFile().length()).toList()));
    }
  }

  @Test
  void usersHaveTheirOwnFiles() throws IOException {
    Path disk = Files.createDirectory(folder.resolve("disk"));
    Files.write(disk.resolve("X"), new byte[130]);
    // Each pair is a user, and a function that it calls.
    String calls =
        "1:15 1:22 1:21 2:17 2:19 0:15 1:15 "
            .replaceAll(
                "(\\d):(\\d+) ",
                "ld e, $1; ld c, 32; call 5; ld de, 0x5C; ld c, $2; call 5; add a, '0'; "
                    + PRINT_A);
    String owners =
        "ld a, '?'; ld (0x5C), a; ld de, 0x5C; "
            + "17 18 "
                .replaceAll("(\\d+) ", "ld c, $1; call 5; ld a, (0x80); add a, '0'; " + PRINT_A);
    assertEquals(
        new Cli(0, "/00//0001", ""),
        Cli.run("run", "--isa", "z80", "--dir", disk, source(calls + owners + "nop"), "--", "x"));
    assertEquals(130, Files.size(disk.resolve("X")));
    assertEquals(128, Files.size(disk.resolve("1/X")));
    assertTrue(Files.notExists(disk.resolve("2")));
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "6, 255", "11, 0"})
  void theEndOfInputStopsAProgramThatWaits(int function, int argument) throws IOException {
    Path source =
        source(
            "again: ld c, "
                + function
                + "; ld e, "
                + argument
                + "; call 5; cp 255; ld c, 1; call z, 5; jr again");
    assertEquals(
        new Cli(0, "", ""),
        Cli.runWithInput("ab", "run", "--isa", "z80", "--max-steps", 10_000_000, source));
  }

  @Test
  void ctrlPAsksForThePrinter() throws IOException {
    Cli run = run("a\020\n", READ_LINE);
    assertTrue(run.status() == 1 && run.err().contains("the printer"), run::toString);
  }

  @Test
  @Timeout(120)
  void atATerminalAKeyNeedsNoEnterAndIsEchoed() throws Exception {
    Path source =
        source("ld c, 11; call 5; ld a, '>'; " + PRINT_A + "ld c, 1; call 5; inc a; " + PRINT_A);
    var builder =
        new ProcessBuilder(
            Tools.require("script").toString(),
            "-qec",
            "before=$(stty -g); \"$JAVA\" -XX:TieredStopAtLevel=1 dev.opwright.cli.Main run --isa"
                + " z80 \"$SOURCE\"; test $before = $(stty -g)",
            "/dev/null");
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "CLASSPATH",
                System.getProperty("java.class.path"),
                "SOURCE",
                source.toString(),
                "SHELL",
                "/bin/sh"));
    Process process = builder.start();
    try {
      assertEquals('>', process.getInputStream().read());
      process.getOutputStream().write('a');
      process.getOutputStream().flush();
      assertEquals(
          "ab", new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
      assertEquals(0, process.waitFor());
    } finally {
      process.destroyForcibly();
    }
  }
}
