package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.diagnostics.Renderer;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RiscvPeersTest {
  private static final String TOOLS = "riscv64-unknown-elf-";
  private static final long ORIGIN = 0x200000;

  @TempDir Path folder;

  private static String[] target(String isa) {
    return new String[] {
      "-march=" + isa.replace("+", "_") + "_zifencei",
      isa.startsWith("rv32") ? "-mabi=ilp32" : "-mabi=lp64"
    };
  }

  /** GNU as and ld, without the linker's shortening of calls. */
  private byte[] gnu(String isa, String source) throws IOException {
    Files.writeString(folder.resolve("in.s"), source);
    Tools.output(
        folder, TOOLS + "as", target(isa)[0], target(isa)[1], "-mno-relax", "in.s", "-o", "in.o");
    Tools.output(
        folder,
        TOOLS + "ld",
        "-m",
        isa.startsWith("rv32") ? "elf32lriscv" : "elf64lriscv",
        "-Ttext=0x200000",
        "-e",
        "0",
        "in.o",
        "-o",
        "in.elf");
    Tools.output(folder, TOOLS + "objcopy", "-O", "binary", "-j", ".text", "in.elf", "in.bin");
    return Files.readAllBytes(folder.resolve("in.bin"));
  }

  /** Assembles each line on its own footing, so that one difference does not hide the others. */
  private void assertLinesAgree(String isa, List<String> lines) throws IOException {
    int room = 32;
    String source =
        lines.stream()
            .map(line -> line + "\n.balign " + room + ", 0\n")
            .collect(Collectors.joining());
    byte[] expected = gnu(isa, source);
    byte[] actual = Builds.bytes(Builds.assembler(isa).origin(ORIGIN), source);
    var differences = new TreeMap<String, String>();
    for (int at = 0; at < lines.size(); at++) {
      String theirs =
          Builds.hex(Arrays.copyOfRange(expected, at * room, (at + 1) * room))
              .replaceAll("( 00)+$", "");
      String ours =
          Builds.hex(Arrays.copyOfRange(actual, at * room, (at + 1) * room))
              .replaceAll("( 00)+$", "");
      if (!theirs.equals(ours)) {
        differences.putIfAbsent(
            lines.get(at).split(" ")[0] + ours.length() + theirs.length(),
            lines.get(at) + ": " + ours + ", not " + theirs + "\n");
      }
    }
    assertEquals("", String.join("", differences.values()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rv32im",
        "rv32imc",
        "rv64im",
        "rv64imc",
        "rv32gc+zba+zbb+zbs",
        "rv64gc+zba+zbb+zbs"
      })
  void everyInstructionAssemblesAsInGnuAs(String isa) throws IOException {
    var lines = new ArrayList<String>();
    for (byte[] bytes : Builds.samples(isa, isa.contains("+") ? 6 : 60)) {
      String text = Builds.text(isa, bytes, 0, ORIGIN);
      if (text.matches("(c\\.)?(b(eq|ne|lt|ge)[uz]?|j|jal) .*")) {
        int last = text.lastIndexOf(' ') + 1;
        text = text.substring(0, last) + ".+(" + (Long.decode(text.substring(last)) - ORIGIN) + ")";
      }
      // GNU as cannot write an empty set of accesses, or a mode for an exact conversion.
      if (!text.matches("fence.*0.*|fcvt.d.(s|wu?) .*,.*,.*")) {
        lines.add(text);
      }
    }
    assertLinesAgree(isa, lines);
  }

  /** Each line of the file is tried with many registers and numbers in the place of R and N. */
  @ParameterizedTest
  @ValueSource(strings = {"rv32im", "rv32imc", "rv64im", "rv64imc"})
  void pseudoInstructionsAndShortFormsAgreeWithGnuAs(String isa) throws IOException {
    var random = new Random(2);
    var lines = new LinkedHashSet<String>();
    List<String> registers = List.of("zero", "ra", "sp", "sp", "s0", "a0", "a0", "a0", "a5", "t3");
    List<Integer> numbers =
        List.of(
            0, 0, 1, -1, 4, 8, 16, 31, 32, -32, -33, 124, 128, 248, 252, 496, 504, -512, 1020, 2047,
            -2048);
    for (String pattern : Files.readAllLines(Path.of("src/test/cases/gnu/spellings.txt"))) {
      boolean limited = Character.isDigit(pattern.charAt(0));
      for (int round = 0;
          round < 300 && (!limited || isa.contains(pattern.substring(0, 2)));
          round++) {
        var line = new StringBuilder();
        for (char c : pattern.substring(limited ? 3 : 0).toCharArray()) {
          long bits =
              random.nextLong() >> random.nextInt(64) << random.nextInt(3) * random.nextInt(24);
          line.append(
              switch (c) {
                case 'R' -> registers.get(random.nextInt(registers.size()));
                case 'N' -> numbers.get(random.nextInt(numbers.size()));
                case 'S' -> random.nextInt(32);
                case 'T' ->
                    ".+("
                        + 2 * numbers.get(random.nextInt(numbers.size())) * (1 + random.nextInt(2))
                        + ")";
                case 'W' ->
                    isa.startsWith("rv64")
                        ? bits
                        : random.nextBoolean() ? (int) bits : bits & 0xFFFF_FFFFL;
                default -> c;
              });
        }
        lines.add(line.toString());
      }
    }
    // There GNU as gives a hint, or loads the zero register in two steps; we do neither.
    lines.removeIf(line -> line.matches("add (\\w+), \\1, 0|li zero, -?\\d{4,}"));
    assertLinesAgree(isa, List.copyOf(lines));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rv32gc+zba+zbb+zbs", "rv64gc+zba+zbb+zbs"})
  void theExtensionsSpellingsAgreeWithGnuAs(String isa) throws IOException {
    List<String> lines =
        Files.readAllLines(Path.of("src/test/cases/gnu/extensions.txt")).stream()
            .filter(line -> !line.startsWith("64 ") || isa.startsWith("rv64"))
            .map(line -> line.replaceFirst("^64 ", ""))
            .toList();
    assertLinesAgree(isa, lines);
  }

  static List<Path> gnuSources() {
    return Cases.in("gnu", ".s");
  }

  @ParameterizedTest
  @MethodSource("gnuSources")
  void theDialectAgreesWithGnuAs(Path file) throws IOException {
    String source = Files.readString(file);
    assertEquals(
        Builds.hex(gnu("rv64im", source)),
        Builds.hex(Builds.bytes(Builds.assembler("rv64im").origin(ORIGIN), source)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rv32imc", "rv64imc"})
  void listingsAgreeWithObjdump(String isa) throws IOException {
    var source = new StringBuilder();
    var texts = new ArrayList<String>();
    long address = ORIGIN;
    for (byte[] bytes : Builds.samples(isa, 40)) {
      String text = Builds.text(isa, bytes, 0, address);
      if (!text.matches("fence.*0.*")) {
        texts.add(
            Long.toHexString(address)
                + ":"
                + Objdump.normal(text.replace("c.nop", "c.addi zero, 0")));
        source.append(".byte 0x").append(Builds.hex(bytes).replace(" ", ",0x")).append('\n');
        address += bytes.length;
      }
    }
    Files.write(folder.resolve("raw.bin"), gnu(isa, source.toString()));
    String listing =
        Tools.output(
            folder,
            TOOLS + "objdump",
            "-Dz",
            "-b",
            "binary",
            "-m",
            "riscv:" + isa.substring(0, 4),
            "-M",
            "no-aliases",
            "--adjust-vma=0x200000",
            "--stop-address=" + address,
            "raw.bin");
    Objdump.assertAgrees(listing, texts);
  }

  @ParameterizedTest
  @CsvSource({
    "rv32im, -O2",
    "rv64imc, -O2",
    "rv32imc, -Os -g -fdata-sections -ffunction-sections",
    "rv64im, -O0 -mcmodel=medany",
    "rv64imc, -O3 -fPIC -mexplicit-relocs"
  })
  void whatGccEmitsRunsUnderQemu(String isa, String flags) throws IOException {
    var sources = new ArrayList<Path>();
    for (Path file : Cases.in("gcc", ".c")) {
      var command =
          new ArrayList<Object>(
              List.of(TOOLS + "gcc", target(isa)[0], target(isa)[1], "-ffreestanding", "-S"));
      command.addAll(List.of(flags.split(" ")));
      sources.add(folder.resolve(file.getFileName() + ".s"));
      command.addAll(List.of(file.toAbsolutePath(), "-o", sources.getLast()));
      Tools.output(folder, command.toArray());
    }
    Assembly assembly = Builds.assembler(isa).format(ImageFormat.ELF).assembleFiles(sources);
    assertEquals("", Renderer.PLAIN.render(assembly.findings()));
    ImageFormat.ELF.write(assembly.image(), WriteOptions.DEFAULT, folder.resolve("program"));
    Tools.Result result = Tools.run(folder, "qemu-riscv" + isa.substring(2, 4), "program");
    assertEquals(
        Files.readString(Path.of("src/test/cases/gcc/output.txt")), result.out(), result.err());
    assertEquals(42, result.status());
  }
}
