package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
