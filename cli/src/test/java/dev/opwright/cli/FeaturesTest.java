package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples of modes, lists, pools, computed bits and peripherals, through the commands. */
class FeaturesTest {
  private static final Path EXAMPLES = Tools.checkout().resolve("examples/features");
  private static final Path MODES = EXAMPLES.resolve("modes.isa");
  private static final Path PIECES = EXAMPLES.resolve("pieces.isa");

  @TempDir Path folder;

  private byte[] assemble(Object isa, String text) throws IOException {
    Path image = folder.resolve("a.bin");
    assertEquals(
        new Cli(0, "", ""),
        Cli.run("asm", "--isa", isa, Files.writeString(folder.resolve("a.s"), text), "-o", image));
    return Files.readAllBytes(image);
  }

  @Test
  void theEmulatorAndTheDisassemblerFollowAMode() throws IOException {
    Path source = EXAMPLES.resolve("modes.s");
    assertEquals(new Cli(7, "ok\n", ""), Cli.run("run", "--isa", MODES, source));
    byte[] bytes = assemble(MODES, Files.readString(source));
    assertEquals("a96f8d00ffc220a96b0a", HexFormat.of().formatHex(bytes, 0, 10));
    String listed = Cli.run("dis", "--isa", MODES, folder.resolve("a.bin"), "--source").out();
    assertTrue(listed.matches("(?s).*rep #32\\s+.a16\\s+lda #2667.*.a8\\s+lda #7\n.*"), listed);
    assertArrayEquals(bytes, assemble(MODES, listed));
    assertTrue(
        Cli.run("explain", "--isa", MODES, "--mode", "narrow=off", "a9 34 12")
            .out()
            .startsWith("lda #4660"));
  }

  @Test
  void theSameBytesRunInBothModesOfAHotLoop() throws IOException {
    // The first `lda` takes the `inc` as its upper byte when it is wide.
    String text =
"""
sep #0x20
both: lda #1
inc
sta 0xFF00
rep #0x20
swap
sta 0xFF00
sep #0x20
lda #1
jnz wide
wide: rep #0x20
jnz both
""";
    Path source = Files.writeString(folder.resolve("hot.s"), text);
    Cli fast = Cli.run("run", "--isa", MODES, source, "--max-steps", 400_000);
    assertEquals("\2\0\1\32\1\32", fast.out().substring(0, 6));
    assertEquals(
        Cli.run("run", "--isa", MODES, source, "--max-steps", 400_000, "--interpret"), fast);
  }

  @Test
  void aDecoderIsGeneratedForOneSettingOfAMode() throws IOException {
    Cli refused = Cli.run("gen", "c", "--isa", MODES, "-o", folder);
    assertTrue(
        refused.status() == 1 && refused.err().contains("replace const narrow = 1"), refused.err());
    Path wide =
        Files.writeString(
            folder.resolve("wide.isa"),
            "isa wide extends \"" + MODES + "\"\nreplace const narrow = 0\n");
    assertEquals("", Cli.run("gen", "c", "--isa", wide, "-o", folder).err());
    assertArrayEquals(new byte[] {(byte) 0xA9, 1, 0}, assemble(wide, "lda #1"));
  }

  @Test
  void aPoolATimerASkipAndMappedRegistersWorkTogether() {
    Cli run = Cli.run("run", "--isa", PIECES, EXAMPLES.resolve("pieces.s"), "--stats");
    assertEquals(16, run.status());
    assertTrue(run.err().contains("2089 cycles"), run.err());
  }

  @Test
  void computedAndRepeatedBitsMustAgree() throws IOException {
    assertEquals(
        "0f0a060a0a100b20",
        HexFormat.of().formatHex(assemble(PIECES, "ldi r1, 7\nldi r1, 3\nclr r2\nsum r3/r0-r1")));
    Path wrong = Files.write(folder.resolve("wrong.bin"), HexFormat.of().parseHex("0e0a09100b20"));
    String listed = Cli.run("dis", "--isa", PIECES, wrong).out();
    assertTrue(
        !listed.contains("ldi") && !listed.contains("clr") && listed.contains("sum r0/r1/r3"),
        listed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"modes.isa", "pieces.isa", "avr", "armv6m"})
  void vectorsPassOnEveryEngine(String name) {
    Object isa = name.endsWith(".isa") ? EXAMPLES.resolve(name) : name;
    Path vectors = folder.resolve("v.jsonl");
    assertEquals(
        0, Cli.run("verify", "--isa", isa, "--write", vectors, "--count", 1, "--random").status());
    Cli verified = Cli.run("verify", "--isa", isa, vectors);
    assertEquals(0, verified.status(), verified::toString);
  }

  @ParameterizedTest
  @CsvSource({"avr, avr, an AVR", "armv6m, thumb, a Cortex-M0"})
  void eachBoardWorksWithNoOptions(String isa, String file, String name) {
    assertEquals(
        new Cli(0, "Hello from " + name + "!\n", ""),
        Cli.run("run", "--isa", isa, EXAMPLES.resolve("../assembly/hello-" + file + ".s")));
  }

  @Test
  void aHotLoopReadsFlashAndWritesRamFarFromIt() throws IOException {
    // r1 points into each of the two in turn.
    String text =
"""
.syntax unified
ldr r4, =100000
ldr r5, =0x20000000
movs r0, #0
loop: adr r1, three
lsrs r2, r4, #1
bcc 1f
movs r1, r5
1: ldr r2, [r1]
adds r0, r2
str r4, [r5]
subs r4, #1
bne loop
ldr r1, =0x40000004
lsrs r0, #4
uxtb r0, r0
str r0, [r1]
.balign 4
three: .word 3
""";
    long sum = LongStream.rangeClosed(1, 100_000).map(n -> n % 2 == 0 ? 3 : n + 1).sum();
    Path source = Files.writeString(folder.resolve("far.s"), text);
    assertEquals(
        new Cli((int) (sum >> 4 & 0xFF), "", ""), Cli.run("run", "--isa", "armv6m", source));
  }
}
