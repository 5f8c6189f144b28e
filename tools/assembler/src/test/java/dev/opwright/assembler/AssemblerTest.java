package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Source;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.Permissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AssemblerTest {
  private static List<String> codes(Assembly assembly) {
    return assembly.findings().stream().map(it -> it.code().id()).toList();
  }

  @Test
  void severalSourcesShareTheirNames() {
    Assembly assembly =
        Builds.assembler("z80")
            .assemble(
                List.of(
                    Source.of("a", " call helper\n ret"), Source.of("b", " org 1234h\nhelper:")));
    assertEquals("cd 34 12 c9", Builds.hex(assembly.image().segments().getFirst().bytes()));
  }

  @Test
  void aSecondBuildKeepsOnlyTheFindingsAboutTheSetUp() {
    Assembler assembler =
        Builds.assembler("z80")
            .device("toaster")
            .report(Diagnostic.ofBuild(AsmCode.DEPRECATED, "old"));
    assertEquals(
        List.of("W1054", "E1018", "E1002"), codes(Builds.assemble(assembler, "here: jp nowhere")));
    assertEquals(List.of("W1054", "E1018"), codes(Builds.assemble(assembler, "here: nop")));
  }

  @Test
  void testsLeaveTheProgramAsItIs() {
    String source = "one: ret\n!test \"t\"\n call two\n assert a == 1\nendtest\ntwo: jr one";
    assertEquals("c9 18 fd", Builds.hex(Builds.bytes(Builds.assembler("z80"), source)));
    assertEquals(
        "c9 18 fd", Builds.hex(Builds.bytes(Builds.assembler("z80").withTests(true), source)));
  }

  @Test
  void anExecutableJoinsTheSectionsOfFunctions() {
    var source = new StringBuilder(".section .rodata.text,\"a\"\n.byte 1\n");
    for (int at = 0; at < 20_000; at++) {
      source.append(".section .text.f%d,\"ax\"\n.align %d\nret\n".formatted(at, 1 + at % 3));
    }
    Image image =
        Builds.assemble(Builds.assembler("rv32imc").format(ImageFormat.ELF), source.toString())
            .image();
    assertEquals(
        List.of(".text", ".rodata"), image.sections().stream().map(it -> it.name()).toList());
    assertEquals(Permissions.CODE, image.segments().getFirst().permissions());
  }

  @Test
  void linesThatAreFinishedEarlyKeepTheirValuesAndFindings() {
    String lines = " jp 1f\n1:\n".repeat(1000);
    byte[] bytes = Builds.bytes(Builds.assembler("z80"), lines);
    for (int at = 0; at < bytes.length; at += 3) {
      assertEquals(at + 3, bytes[at + 1] & 0xFF | (bytes[at + 2] & 0xFF) << 8);
    }
    assertEquals(
        List.of("E1009", "E1009"),
        codes(Builds.assemble(Builds.assembler("z80"), " ld a,big\n jr big\nbig = 999\n" + lines)));
  }

  @ParameterizedTest
  @ValueSource(strings = {" while 1\n oops 1\n endw", " rept 100000\n oops 1\n endr"})
  void aLoopWithAMistakeIsLeftAndTheRestIsStillRead(String loop) {
    assertEquals(
        List.of("E1007", "E1002"),
        codes(Builds.assemble(Builds.assembler("z80"), loop + "\n jp nowhere")));
  }

  @Test
  void longChainsNeedNoRecursion() {
    var forward = new StringBuilder(" dw c0 & 0xFFFF, d50000 & 0xFFFF\nd0 equ last\n");
    for (int n = 0; n < 50_000; n++) {
      forward.append(
          "c%d equ c%d + 1\nd%d equ d%d + 1\n if 0 && d%d\n endif\n"
              .formatted(n, n + 1, n + 1, n, n));
    }
    forward.append("c50000 equ 1\nlast:");
    assertEquals(
        "51 c3 54 c3", Builds.hex(Builds.bytes(Builds.assembler("z80"), forward.toString())));
  }

  /** Each branch just reaches its target until the next one grows. */
  @Test
  void aCascadeOfGrowingBranchesEndsWithEveryTargetRight() {
    var source = new StringBuilder();
    int count = 20_000;
    for (int n = 0; n < count; n++) {
      source.append("beqz a0, t%d\n.zero 124\nt%d:\n.zero 2\n".formatted(n + 1, n));
    }
    source.append(".zero 300\nt%d:\n".formatted(count));
    assertTargets(
        Builds.assemble(Builds.assembler("rv32imc").keepLines(true), source.toString()), count);
  }

  @Test
  void randomBranchesReachTheirTargetsInTheShortestForm() {
    var random = new Random(5);
    for (int round = 0; round < 20; round++) {
      var source = new StringBuilder();
      int count = 200;
      for (int n = 0; n < count; n++) {
        source.append(
            "t%d: %s t%d\n.zero %d\n"
                .formatted(
                    n,
                    random.nextBoolean() ? "j" : "beqz a0,",
                    Math.clamp(n + random.nextInt(200) - 100, 0, count - 1),
                    2 * random.nextInt(40)));
      }
      Assembly assembly =
          Builds.assemble(Builds.assembler("rv32imc").keepLines(true), source.toString());
      assertTargets(assembly, count);
      byte[] code = assembly.image().segments().getFirst().bytes();
      for (Assembly.CodeLine line : assembly.codeLines()) {
        String text = Builds.text("rv32imc", code, (int) line.address(), line.address());
        long distance = Math.abs(target(text) - line.address());
        assertFalse(
            text.startsWith("jal ") && distance < 2040 || text.startsWith("beq ") && distance < 250,
            text);
      }
    }
  }

  private static long target(String text) {
    return Long.decode(text.substring(text.lastIndexOf(' ') + 1));
  }

  private static void assertTargets(Assembly assembly, int count) {
    var labels = new HashMap<String, Long>();
    assembly.symbols().forEach(it -> labels.put(it.name(), it.value()));
    byte[] code = assembly.image().segments().getFirst().bytes();
    assertEquals(count, assembly.codeLines().size());
    for (Assembly.CodeLine line : assembly.codeLines()) {
      int at = (int) line.address();
      String text = Builds.text("rv32imc", code, at, at);
      // Out of reach, a branch is the opposite one over a jump.
      at += text.startsWith("c.bnez") ? 2 : text.startsWith("bne") ? 4 : 0;
      assertEquals(
          labels.get(line.span().text().replaceAll(".* ", "")),
          target(Builds.text("rv32imc", code, at, at)));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " macro m\n m\n endm\n m",
        " macro m a\n m a+a\n endm\n m 1",
        " macro m n\n if n\n m n-1\n m n-1\n endif\n endm\n m 60",
        " rept 1000000000\n nop\n endr",
        " rept 10000\n rept 10000\n rept 10000\n endr\n endr\n endr",
        " while 1\n\n endw",
        "#define a1 a1 a1\n db a1"
      })
  void whatNeverEndsIsRefused(String source) {
    Assembly assembly =
        Assertions.assertTimeoutPreemptively(
            Duration.ofMinutes(1), () -> Builds.assemble(Builds.assembler("z80"), source));
    assertEquals("E1013", codes(assembly).getFirst());
  }

  @ParameterizedTest
  @CsvSource({
    "ld #-1, 11",
    "ld #-4, 10 fc",
    "ld #- 4, 10 fc",
    "ld #-1+4, 10 03",
    "ld #1-2, 11",
    "ld #+2, 12",
    "ld #+3, 10 03",
    "ld #2, 12",
    "ld (ix-1), 21",
    "ld (ix-2), 20 fe",
    "ld (ix+1), 22",
    "ld (ix+2), 20 02",
    "ld (ix), 20 00",
    "st (ix-1), 31",
    "st (ix-2), 30 02",
    "go $10, 41",
    "go $20, 40 20",
    "go 16, 41",
    "go 10, 40 0a",
    "go -1, 42",
    "go 0-1, 42",
    "by -2, 50"
  })
  void aSpelledOutNumberTakesItsMarkAlong(String line, String bytes) {
    assertEquals(bytes, Builds.hex(Builds.bytes(Builds.assembler("constants"), " " + line)));
  }
}
