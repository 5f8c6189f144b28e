package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Cases;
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

class GenCommandTest {
  private static final Path CASES = Tools.checkout().resolve("core/readers/src/test/cases/eds");

  @TempDir Path folder;

  @Test
  void stockGccBuildsAProgramWithAnExtensionThatWeRunAndList() throws IOException {
    Path mac = Tools.checkout().resolve("examples/mac.isa");
    assertEquals(0, Cli.run("gen", "gas", "--isa", mac, "-o", folder).status());
    Tools.output(
        folder,
        "riscv64-unknown-elf-gcc",
        "-march=rv32im",
        "-mabi=ilp32",
        "-O2",
        "-nostdlib",
        "-Wl,--no-relax",
        "-I.",
        Tools.checkout().resolve("examples/mac-dot-product.c"),
        "-o",
        "dot");
    Cli run = Cli.run("run", "--isa", mac, folder.resolve("dot"));
    assertEquals(70, run.status(), run.err());
    String listing = Cli.run("dis", "--isa", mac, folder.resolve("dot")).out();
    assertTrue(listing.matches("(?s).*mac\\s+a\\d, a\\d, a\\d.*"), listing);
  }

  @Test
  void writesJavaIntoItsPackagesFolder() {
    Cli result = Cli.run("gen", "java", "--isa", "6502", "-o", folder, "--package", "a.b");
    assertEquals(folder.resolve("a/b/Isa6502Decoder.java") + "\n", result.out());
    assertTrue(Files.exists(folder.resolve("a/b/Isa6502Decoder.java")));
  }

  @ParameterizedTest
  @CsvSource({
    "java,--package=a.int,1",
    "java,--name=Kind,1",
    "c,--name=../x,1",
    "c,--package=a,2",
    "rust,--name=a,2"
  })
  void refusesBadNamesAndWritesNothing(String kind, String option, int status) {
    assertEquals(status, Cli.run("gen", kind, "--isa", "rv32i", "-o", folder, option).status());
    assertEquals(0, folder.toFile().list().length);
  }

  @Test
  void edigenTakesEdigensFlags() throws IOException {
    Path spec =
        Files.writeString(
            folder.resolve("cpu.txt"), "root i; i = \"x\": 0x01; idle = 1; %% \"%s\" = i;");
    Path template =
        Files.writeString(
            folder.resolve("d.edt"), "%decoder_class% of %max_instruction_bytes%\r\n");
    assertEquals(1, Cli.run("edigen", spec, "p.D", "p.A", "-do", folder, "-ao", folder).status());
    Cli result =
        Cli.run(
            "edigen",
            spec,
            "p.D",
            "q.A",
            "-iu",
            "-d",
            "-do",
            folder,
            "-dt",
            template,
            "-ao",
            folder.resolve("a"));
    assertEquals(0, result.status(), result.err());
    assertEquals(13, result.out().lines().filter("-".repeat(15)::equals).count());
    assertEquals("D of 1\n", Files.readString(folder.resolve("D.java")));
    assertTrue(Files.readString(folder.resolve("a/A.java")).contains("import static p.D.*;"));
  }

  @Test
  void aFailedEdigenLeavesNoFile() {
    Cli result =
        Cli.run("edigen", CASES.resolve("field64.eds"), "p.D", "p.A", "-do", folder, "-ao", folder);
    assertTrue(result.err().contains("field64.eds:5:"), result.err());
    assertEquals(0, folder.toFile().list().length);
  }

  @Test
  void anEdsFileListsButDoesNotAssemble() throws IOException {
    Path spec = CASES.resolve("reverse-bytes-order.eds");
    Path image = Files.write(folder.resolve("a.bin"), HexFormat.of().parseHex("C205FF"));
    assertTrue(Cli.run("dis", "--isa", spec, image).out().contains("jnz FF05"));
    assertTrue(Cli.run("explain", "--isa", spec, "c2 05 ff").out().contains("jnz FF05"));
    Path source = Files.writeString(folder.resolve("a.s"), " jnz 5\n");
    assertTrue(Cli.run("asm", "--isa", spec, source, "-o", image).err().contains("E2032"));
    assertTrue(Cli.run("verify", "--isa", spec).err().contains("E2032"));
  }

  /** The dumps show what each of the thirteen passes does. */
  @ParameterizedTest
  @ValueSource(strings = {"passes.eds", "passes.isa"})
  void dumpsTheTreeAfterEachPass(String name) {
    Path file = Path.of("src/test/cases/dumps", name);
    Cli result = Cli.run("check", file, "--dump");
    assertEquals("", result.err());
    Cases.assertMatches(Path.of(file + ".expected"), result.out());
  }
}
