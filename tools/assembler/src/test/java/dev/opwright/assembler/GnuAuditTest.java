package dev.opwright.assembler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.diagnostics.Renderer;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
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
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual of GNU as, entry by entry, against GNU as and ld. */
class GnuAuditTest {
  private static final String TOOLS = "riscv64-unknown-elf-";
  private static final long ORIGIN = 0x200000;

  /** Sections by their kinds and without gaps, as in our raw files. */
  private static final String SCRIPT =
      """
      SECTIONS {
        .text 0x200000 : { *(.text .text.* .gnu.linkonce.t.*) }
        .rodata : { *(.rodata .rodata.*) }
        .data : { *(.data .data.*) }
        .init_array : {
          *(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*))
          *(.init_array .ctors)
        }
        .bss : { *(.bss COMMON) }
      }
      """;

  /** GNU as pads the end of code. The last source gets this byte, to show where that starts. */
  private static final String END = "\n.text 99\n.byte 0xEE\n";

  @TempDir Path folder;

  static Stream<Arguments> entries() {
    return Stream.of("rv32im", "rv32imc_zicsr", "rv64im")
        .flatMap(
            isa ->
                Audit.in(isa.equals("rv32im") ? "gnu" : "gnu-" + isa).stream()
                    .map(entry -> Arguments.of(isa, entry)));
  }

  static List<Audit> programs() {
    return Audit.in("gnu-programs");
  }

  /** Links into the file {@code peer}. */
  private void link(String isa, List<Path> sources, String... options) throws IOException {
    var command =
        new ArrayList<Object>(
            List.of(
                TOOLS + "ld",
                "-m",
                "elf" + isa.substring(2, 4) + "lriscv",
                "--no-relax",
                "-o",
                "peer"));
    command.addAll(List.of(options));
    for (Path source : sources) {
      Tools.output(
          folder,
          TOOLS + "as",
          "-march=" + isa,
          isa.startsWith("rv32") ? "-mabi=ilp32" : "-mabi=lp64",
          "-mno-relax",
          source,
          "-o",
          source + ".o");
      command.add(source + ".o");
    }
    Tools.output(folder, command.toArray());
  }

  private byte[] peer(String isa, List<Path> sources) throws IOException {
    String last = Files.readString(sources.getLast(), ISO_8859_1);
    boolean endsInCode = !last.matches("(?s).*(\\.(section|data|bss)\\b).*");
    Files.writeString(sources.getLast(), endsInCode ? last + END : last, ISO_8859_1);
    Files.writeString(folder.resolve("script"), SCRIPT);
    link(isa, sources, "-T", "script");
    Tools.output(folder, TOOLS + "objcopy", "-O", "binary", "peer", "peer.bin");
    byte[] bytes = Files.readAllBytes(folder.resolve("peer.bin"));
    return endsInCode
        ? Arrays.copyOf(bytes, new String(bytes, ISO_8859_1).lastIndexOf(0xEE))
        : bytes;
  }

  private void check(String isa, Audit entry) throws IOException {
    entry.check(Builds.assembler(isa).origin(ORIGIN), folder, sources -> peer(isa, sources));
  }

  @ParameterizedTest
  @MethodSource("entries")
  void givesTheSameBytesOrRefuses(String isa, Audit entry) throws IOException {
    check(isa, entry);
  }

  @ParameterizedTest
  @MethodSource("programs")
  void endsWithTheSameStatus(Audit entry) throws IOException {
    List<Path> sources = entry.write(folder);
    Assembly assembly = Builds.assembler("rv32imc").format(ImageFormat.ELF).assembleFiles(sources);
    assertEquals("", Renderer.PLAIN.render(assembly.findings()));
    ImageFormat.ELF.write(assembly.image(), WriteOptions.DEFAULT, folder.resolve("ours"));
    link("rv32imc", sources);
    assertEquals(
        Tools.run(folder, "qemu-riscv32", "peer").status(),
        Tools.run(folder, "qemu-riscv32", "ours").status());
  }

  @Test
  void fractionsAreRoundedAlike() throws IOException {
    var random = new Random(Long.getLong("seed", 1));
    var source = new StringBuilder();
    for (int round = 0; round < 300; round++) {
      long digits = 1 + (random.nextLong(1L << 60) >> random.nextInt(60));
      source.append(".float 0.%de%d, %1$d%n".formatted(digits, random.nextInt(-43, 38)));
      source.append(".double 0.%de%d, %1$d%n".formatted(digits, random.nextInt(-320, 308)));
      source.append(".float16 0.%de%d%n".formatted(digits, random.nextInt(-6, 5)));
    }
    check("rv32im", new Audit("fractions", null, null, source.toString()));
  }

  @Test
  void argumentsAreSplitAlike() throws IOException {
    var random = new Random(Long.getLong("seed", 1));
    List<String> pieces =
        List.of(
            "a",
            "b1",
            "7",
            " ",
            " ",
            " ",
            ",",
            "+",
            "-",
            "(",
            ")",
            "(x y)",
            "%",
            "<",
            ">",
            ".",
            "'c'",
            ", \"p, q\" ",
            "[",
            "]",
            "!",
            "&");
    var source =
        new StringBuilder(
            ".macro m a,b,c,d,e,f,g,h,i,j,k,l\n.ascii \"\\a|\\b|\\c|\\d|\\e\\n\"\n.endm\n");
    for (int round = 0; round < 500; round++) {
      source.append("m ");
      random.ints(random.nextInt(7), 0, pieces.size()).forEach(at -> source.append(pieces.get(at)));
      source.append('\n');
    }
    check("rv32im", new Audit("arguments", null, null, source.toString()));
  }

  @Test
  void everyControlRegisterHasItsName() throws IOException {
    var source = new StringBuilder();
    for (int number = 0; number < 4096; number++) {
      byte[] bytes = {0x73, 0x25, (byte) (number << 4), (byte) (number >> 4)};
      source.append(Builds.text("rv32imc_zicsr", bytes, 0, 0)).append('\n');
    }
    check("rv32imc_zicsr", new Audit("control registers", null, null, source.toString()));
  }
}
