package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.images.ImageFiles;
import dev.opwright.images.Symbol;
import dev.opwright.readers.Locator;
import dev.opwright.testsupport.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Source with labels gives the same bytes, whatever the image, the hints and the dialect. */
class FlowSourceTest {
  private static final int SEEDS = Integer.getInteger("seeds", 2);
  private static final int FIRST_SEED = Integer.getInteger("seed", 0);
  private static final List<String> AWKWARD_NAMES =
      List.of("a", "hl", "x", "sp", "nop", "org", "end", "low", "mod", "1st", "a.b", "_start", "z");

  @TempDir Path folder;

  static Stream<String> processors() {
    return Stream.concat(
        Locator.BUNDLED.stream(),
        Stream.of(
            "hack",
            "twelve",
            "modes",
            "offsets.vadl",
            "../../examples/processors/mips.isa",
            "../../examples/processors/msp430.isa",
            "../../examples/tiny16/tiny16.isa"));
  }

  /** Instructions with noise, text, filling and addresses among them. */
  private static byte[] image(String isa, long origin, Random random) {
    List<byte[]> samples = Builds.samples(isa, 7);
    var out = new ByteArrayOutputStream();
    int unit = Builds.processor(isa).layout().unitBytes();
    while (out.size() < 3000) {
      byte[] piece = new byte[unit * (1 + random.nextInt(24))];
      switch (random.nextInt(40)) {
        case 0, 1, 2 -> random.nextBytes(piece);
        case 3 -> Arrays.fill(piece, (byte) random.nextInt());
        case 4 ->
            piece =
                Arrays.copyOf(
                    "Some \"text\"; it's \\ // /* #\n".getBytes(StandardCharsets.US_ASCII),
                    piece.length);
        case 5, 6, 7, 8, 9, 10 -> {
          long address = origin + random.nextInt(3000);
          piece =
              Arrays.copyOf(
                  samples.get(random.nextInt(samples.size())), Math.max(3, unit) / unit * unit);
          for (int at = 1; at < piece.length; at++) {
            piece[at] = (byte) (address >> 8 * (at - 1));
          }
        }
        default -> piece = samples.get(random.nextInt(samples.size()));
      }
      out.writeBytes(piece);
    }
    return out.toByteArray();
  }

  private static String source(
      String isa, byte[] bytes, long origin, Dialect dialect, Random random) {
    var disassembler = new Disassembler(Builds.processor(isa));
    int cells = bytes.length / Builds.processor(isa).description().code().cellBytes();
    var symbols = new ArrayList<Symbol>();
    for (String name : AWKWARD_NAMES) {
      symbols.add(
          Symbol.label(
              name, random.nextInt(4) == 0 ? random.nextInt(3) : origin + random.nextInt(cells)));
    }
    for (int count = 0; count < 40; count++) {
      disassembler.entry(origin + random.nextInt(cells));
    }
    long data = origin + random.nextInt(cells);
    var text = new StringBuilder();
    disassembler
        .symbols(symbols)
        .data(data, data + 20)
        .aliases(random.nextBoolean())
        .sweep(random.nextBoolean())
        .source(Builds.raw(isa, bytes, origin), dialect, text::append);
    return text.toString();
  }

  @ParameterizedTest
  @MethodSource("processors")
  void randomImages(String isa) {
    for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      var random = new Random(seed * 7919L + isa.hashCode());
      long origin = seed % 2 * 0x100;
      byte[] bytes = image(isa, origin, random);
      Dialect dialect = seed % 4 == 3 ? Dialect.OPWRIGHT : Dialect.of(Builds.processor(isa));
      String source = source(isa, bytes, origin, dialect, random);
      assertArrayEquals(
          bytes, Builds.bytes(Builds.assembler(isa).dialect(dialect), source), "seed " + seed);
    }
  }

  private byte[] byTheRealTool(Dialect dialect, String source) throws IOException {
    Files.writeString(folder.resolve("a.s"), source);
    if (dialect == Dialect.PASMO) {
      Tools.output(folder, "pasmo", "a.s", "a.bin");
    } else {
      Tools.output(folder, "ca65", "a.s", "-o", "a.o");
      Tools.output(folder, "ld65", "-t", "none", "a.o", "-o", "a.bin");
    }
    return Files.readAllBytes(folder.resolve("a.bin"));
  }

  @ParameterizedTest
  @CsvSource({"z80, PASMO", "z80n, PASMO", "z80, SJASMPLUS", "6502, CA65"})
  void otherAssemblersAgree(String isa, Dialect dialect) throws IOException {
    for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS + 1; seed++) {
      var random = new Random(seed);
      long origin = List.of(0, 0x801, 0xF400).get(seed % 3);
      byte[] bytes = Arrays.copyOf(image(isa, origin, random), 0xC00);
      String source = source(isa, bytes, origin, dialect, random);
      assertArrayEquals(
          bytes, Builds.bytes(Builds.assembler(isa).dialect(dialect), source), "seed " + seed);
      if (dialect != Dialect.SJASMPLUS) {
        assertArrayEquals(bytes, byTheRealTool(dialect, source), "seed " + seed);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"z80n, PASMO", "6502, CA65"})
  void otherAssemblersTakeEveryInstruction(String isa, Dialect dialect) throws IOException {
    var out = new ByteArrayOutputStream();
    Builds.samples(isa, 4).forEach(out::writeBytes);
    var text = new StringBuilder();
    new Disassembler(Builds.processor(isa))
        .sweep(true)
        .source(Builds.raw(isa, out.toByteArray(), 0x200), dialect, text::append);
    assertArrayEquals(out.toByteArray(), byTheRealTool(dialect, text.toString()));
  }

  @Test
  void aRomGetsItsLabels() throws IOException {
    byte[] rom =
        ImageFiles.readBytes(Tools.requireFile(Path.of("/usr/share/spectrum-roms/opense.rom")));
    var text = new StringBuilder();
    new Disassembler(Builds.processor("z80"))
        .source(Builds.raw("z80", rom, 0), Dialect.PASMO, text::append);
    assertArrayEquals(rom, byTheRealTool(Dialect.PASMO, text.toString()));
    assertTrue(text.toString().lines().filter(it -> it.endsWith(":")).count() > 1100);
  }
}
