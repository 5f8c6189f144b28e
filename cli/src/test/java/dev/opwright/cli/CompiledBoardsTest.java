package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Written images, started from a reset as a real board would. */
class CompiledBoardsTest {
  private static final String CASES = "src/test/cases/boards/";

  @TempDir Path folder;

  private Cli compileAndRun(String isa, String compiled, String image, String options) {
    Cli built = Cli.runLine(folder, "compile --isa %s %s -o @%s".formatted(isa, compiled, image));
    assertEquals(0, built.status(), built.toString());
    return Cli.runLine(
        folder, "run --max-steps 99999 --isa %s @%s %s".formatted(isa, image, options).strip());
  }

  @ParameterizedTest
  @CsvSource({"z80, a.bin", "6502, a.bin", "avr, a.hex", "armv6m, a.bin"})
  void anObjectLinksAndBoots(String isa, String image) {
    assertEquals(
        0,
        Cli.runLine(folder, "compile -c --isa " + isa + " " + CASES + "echo.c -o @a.o").status());
    assertEquals(new Cli(40, "data\n", ""), compileAndRun(isa, "@a.o", image, ""));
  }

  @ParameterizedTest
  @CsvSource({
    "z80, a.bin, --rom 0+16K --ram 0x8000+16K",
    "6502, a.hex, --rom 0x8000+32K --ram 0+16K",
    "avr, a.bin, --ram 0x100+8K",
    "armv6m, a.bin, --rom 0+32K --ram 0x20000000+8K"
  })
  void aMapIsFollowed(String isa, String image, String map) {
    assertEquals(
        new Cli(40, "data\n", ""), compileAndRun(isa, CASES + "echo.c " + map, image, map));
  }

  @ParameterizedTest
  @CsvSource({
    "z80, a.bin, --timer nmi:9000",
    "6502, a.elf, --timer nmi:9000",
    "avr, a.bin, ''",
    "armv6m, a.bin, ''"
  })
  void theVectorTableLeadsToAHandler(String isa, String image, String timer) {
    assertEquals(new Cli(3, "", ""), compileAndRun(isa, CASES + "ticks.c", image, timer));
  }

  @ParameterizedTest
  @CsvSource({"90, 90, ''", "300, 1, 'run-time error: stack overflow'"})
  void recursionBetweenObjectsIsCounted(int depth, int status, String text) throws IOException {
    String half =
        "int %s(int);\nint %s(int n) { volatile int one = 1; return n ? %1$s(n - 1) + one : 0; }\n";
    Files.writeString(
        folder.resolve("a.c"),
        half.formatted("odd", "even") + "int main(void) { return even(" + depth + "); }\n");
    Files.writeString(folder.resolve("b.c"), half.formatted("even", "odd"));
    assertEquals(new Cli(0, "", ""), Cli.runLine(folder, "compile -c --isa 6502 @b.c -o @b.o"));
    assertEquals(new Cli(0, "", ""), Cli.runLine(folder, "compile -c --isa 6502 @a.c -o @a.o"));
    for (String first : List.of("@a.c", "@a.o")) {
      Cli run = Cli.runLine(folder, "run --max-steps 999999 --isa 6502 " + first + " @b.o");
      assertEquals(status + text, run.status() + (run.out() + run.err()).strip());
    }
    // The count asks nothing of a link that has its own start-up code.
    Files.writeString(folder.resolve("own.s"), ".globl _start, even\n_start: jsr odd\neven: rts\n");
    assertEquals(0, Cli.runLine(folder, "compile -c --isa 6502 @own.s -o @own.o").status());
    Cli linked = Cli.runLine(folder, "link --isa 6502 @own.o @b.o -o @a.bin");
    assertEquals(0, linked.status(), linked::toString);
  }

  @ParameterizedTest
  @CsvSource({
    "compile @M.mod, false",
    "compile @M.mod @h.c, true",
    "compile @M.mod @h.o, true",
    "compile @M.o @h.c, true",
    "compile @M.mod @v.s, true",
    "link @M.o, false",
    "link @M.o @h.o, true"
  })
  void aPriorityIsRefusedBesideAHandler(String command, boolean isRefused) throws IOException {
    Files.writeString(folder.resolve("M.mod"), "MODULE M[3]; END M.\n");
    Files.writeString(folder.resolve("h.c"), "__attribute__((interrupt)) void tick(void) {}\n");
    Files.writeString(folder.resolve("v.s"), ".globl nmi_handler\nnmi_handler: retn\n");
    for (String source : List.of("@M.mod -o @M.o", "@h.c -o @h.o")) {
      assertEquals(new Cli(0, "", ""), Cli.runLine(folder, "compile -c --isa z80 " + source));
    }
    Cli built = Cli.runLine(folder, command + " --isa z80 -o @a.bin");
    assertEquals(isRefused ? 1 : 0, built.status(), built::toString);
    assertEquals(isRefused, built.err().contains("the priority of module `M`"), built::toString);
  }

  @Test
  void aCommandFileHasArgumentsAndAStatus() {
    assertEquals(
        new Cli(40, "data\r\nABCD", ""),
        compileAndRun("z80", CASES + "echo.c", "a.com", "-- ab cd"));
  }

  @Test
  void otherProgramsKeepTheAddressesOfTheCompilersDevices() throws IOException {
    Files.writeString(
        folder.resolve("a.asm"), " lda #7\n sta $FFF0\n sta $FFF1\n lda $FFF0\n sta $F001\n");
    Cli run = Cli.runLine(folder, "run --max-steps 99 --isa 6502 @a.asm --stop 0xF001");
    assertEquals("7 ", run.status() + " " + run.out());
  }
}
