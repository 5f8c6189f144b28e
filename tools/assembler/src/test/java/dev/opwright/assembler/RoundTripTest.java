package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.Section;
import dev.opwright.images.Segment;
import dev.opwright.testsupport.Tools;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sweep of a binary assembles to that binary, and what decodes is written as instructions. */
class RoundTripTest {
  private static String roundTrip(String isa, byte[] bytes, long origin) {
    Image image = Builds.raw(isa, bytes, origin);
    String source = Builds.source(isa, image);
    assertArrayEquals(bytes, Builds.bytes(Builds.assembler(isa), source));
    var listing = new StringBuilder();
    new Disassembler(Builds.processor(isa)).list(image, listing::append);
    assertEquals(
        List.of(),
        source
            .lines()
            .filter(line -> isData(line) && line.matches(".*\\S  .*"))
            .limit(10)
            .toList());
    // A jump into the middle of an instruction, or a table, takes the place of a few.
    long decoded = listing.toString().lines().filter(line -> !line.endsWith(" unknown")).count();
    long written = source.lines().filter(line -> line.startsWith(" ") && !isData(line)).count();
    assertTrue(written > 0.95 * decoded, written + " of " + decoded);
    return source;
  }

  private static boolean isData(String line) {
    return line.matches(" *(db|\\.byte|\\.cell|\\.hex) .*");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "z80",
        "z80n",
        "cspect",
        "6502",
        "rv32i",
        "rv32imc",
        "rv64imc",
        "hack",
        "twelve",
        "modes",
        "rotated",
        "notations"
      })
  void randomBytes(String isa) {
    byte[] bytes = new byte[isa.equals("twelve") ? 6000 : 40_000];
    new Random(3).nextBytes(bytes);
    roundTrip(isa, bytes, 0x100);
  }

  @Test
  void everyOpcodeBehindEveryPrefix() {
    var code = new ByteArrayOutputStream();
    for (String prefix : List.of("", "cb", "ed", "dd", "fd", "ddcb05", "fdcbfb", "dded", "ddfd")) {
      for (int opcode = 0; opcode < 256; opcode++) {
        code.writeBytes(HexFormat.of().parseHex(prefix + "%02x000000".formatted(opcode)));
      }
    }
    assertTrue(roundTrip("z80", code.toByteArray(), 0).contains(".encoding ed4c neg\n"));
  }

  @Test
  void aFileLargerThanTheMemory() {
    byte[] bytes = new byte[0x18000];
    Arrays.fill(bytes, (byte) 0x3C);
    roundTrip("z80", bytes, 0xC000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spectrum-roms/opense.rom",
        "cbios/cbios_main_msx1.rom",
        "cbios/cbios_main_msx2+.rom",
        "cbios/cbios_sub.rom",
        "cbios/cbios_logo_msx2.rom"
      })
  void roms(String name) {
    roundTrip("z80", ImageFiles.readBytes(Tools.requireFile(Path.of("/usr/share", name))), 0);
  }

  @Test
  void theTextOfLibc() {
    Image libc =
        ImageFiles.read(
            Tools.requireFile(Path.of("/usr/riscv64-linux-gnu/lib/libc.so.6")), Cells.BYTES, 0);
    Segment text =
        libc.sections().stream()
            .filter(it -> it.name().equals(".text"))
            .map(Section::contents)
            .findFirst()
            .orElseThrow();
    List<String> lines = roundTrip("rv64imc", text.bytes(), text.address()).lines().toList();
    assertTrue(lines.stream().filter(RoundTripTest::isData).count() < lines.size() / 50);
    assertTrue(lines.stream().filter(line -> line.endsWith(".option norvc")).count() > 100);
  }
}
