package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code compile} and {@code run} in the place of {@code cc}. */
class CcTest {
  private static final Cli WHOLE = new Cli(7, "first\n10 42 0 4 10 0\nlast 1.5\n", "");
  private static final String RISCV = " --isa rv32imc_zicsr";

  @TempDir Path folder;

  @BeforeEach
  void copyCases() throws IOException {
    try (var files = Files.list(Path.of("src/test/cases/cc"))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
  }

  private Cli run(String line) {
    return Cli.runLine(folder, line);
  }

  private String succeed(String line) {
    Cli result = run(line);
    assertEquals(new Cli(0, result.out(), ""), result);
    return result.out();
  }

  @Test
  void objectsAreLinkedWithTheLibraryInRamOrRom() throws IOException {
    Cli compiled =
        Cli.runIn(
            folder, "A=", "compile -c -O2 -Wall -g -MMD -MP -pipe main.c util.c add.S -lm" + RISCV);
    assertEquals(new Cli(0, "", ""), compiled);
    assertEquals(
        "add.o: add.S \\\n three.h\nthree.h:\n", Files.readString(folder.resolve("add.d")));
    String objects = " @main.o @util.o @add.o" + RISCV;
    succeed("compile -O2 -Wall -g -Wl,--gc-sections,-Map=@map -lm -o @linked" + objects);
    assertEquals(WHOLE, run("run @linked"));
    assertTrue(Files.readString(folder.resolve("map")).contains("twice"));
    assertEquals(WHOLE, run("run --rom 0x80000000+64K --ram 0x80100000+16K" + objects));
    assertEquals(WHOLE, run("run --host bare -T @board.ld" + objects));
  }

  @Test
  void assemblyThatIsWrittenLinksAsItsSourceWould() {
    succeed("compile -S @main.c -o @main.s" + RISCV);
    assertEquals(WHOLE, run("run @util.c @main.s @add.S" + RISCV));
  }

  @Test
  void aProjectGivesAnImageThatRunsFromRom() {
    succeed("compile --project @project.toml");
    assertEquals(
        WHOLE,
        run("run @rom.bin --origin 0x80000000 --rom 0x80000000+64K --ram 0x80100000+16K" + RISCV));
  }

  @Test
  void gccsObjectsAndArchivesFindTheLibrary() {
    Tools.output(
        folder,
        "riscv64-unknown-elf-gcc",
        "-march=rv32imc",
        "-mabi=ilp32",
        "-O2",
        "-w",
        "-c",
        "util.c",
        "add.S");
    Tools.output(folder, "ar", "rcs", "libutil.a", "util.o", "add.o");
    assertEquals(WHOLE, run("run @main.c -L @ -lutil" + RISCV));
  }

  @Test
  void aProgramsOwnDefinitionsWin() {
    assertEquals(new Cli(1, "", ""), run("run @own.c"));
    assertEquals(new Cli(1, "", ""), run("run @own.c --isa ../examples/tiny16/tiny16.isa"));
  }

  @Test
  void cAndModula2CallEachOther() {
    var expected = new Cli(0, "5000000000 42\nflushed\n", "");
    assertEquals(expected, run("run @Mixed.mod @half.c" + RISCV));
    succeed("compile -c @half.c -o @half.o" + RISCV);
    assertEquals(expected, run("run @Mixed.mod @half.o" + RISCV));
  }

  @Test
  void theyDoSoWithAnIntOf16BitsAndFromRom() throws IOException {
    Files.writeString(
        folder.resolve("Mixed.mod"),
        Files.readString(folder.resolve("Mixed.mod"))
            .replace("5000000000", "70000")
            .replace("42", "-42"));
    assertEquals(
        new Cli(0, "70000 -42\nflushed\n", ""),
        run("run @Mixed.mod @half.c --isa ../examples/tiny16/tiny16.isa --rom 0-0x7FFF"));
  }

  @Test
  void modula2PassesNarrowArgumentsAsAnObjectOfCTakesThem() throws IOException {
    String isa = " --isa ../examples/tiny16/tiny16.isa";
    Files.writeString(
        folder.resolve("c.def"),
        "DEFINITION MODULE FOR \"C\" c; PROCEDURE less(a: INTEGER; VAR b: INTEGER; c: CHAR):"
            + " INTEGER; END c.");
    Files.writeString(
        folder.resolve("M.mod"),
        "MODULE M; IMPORT c; VAR b: INTEGER; BEGIN b := 9; HALT(-c.less(-3, b, 2C)) END M.");
    Files.writeString(
        folder.resolve("c.c"), "int less(int a, int *b, char c) { return a - *b - c; }");
    succeed("compile -c @c.c -o @c.o" + isa);
    assertEquals(new Cli(14, "", ""), run("run @M.mod @c.o" + isa));
  }

  @Test
  void anObjectOfCCallsBackAndTakesVariadicArgumentsWith16BitPointers() throws IOException {
    String isa = " --isa ../examples/tiny16/tiny16.isa";
    Files.writeString(
        folder.resolve("c.def"),
        "DEFINITION MODULE FOR \"C\" c; PROCEDURE f(n: INTEGER; ...): INTEGER; END c.");
    Files.writeString(
        folder.resolve("M.mod"),
        """
        MODULE M; IMPORT c;
        TYPE P = PROCEDURE (INTEGER, CHAR, INTEGER): INTEGER;
        VAR p: P;
        PROCEDURE Less(a: INTEGER; b: CHAR; d: INTEGER): INTEGER;
        BEGIN RETURN a - INTEGER(ORD(b)) - d END Less;
        BEGIN p := Less; HALT(c.f(50, 2C, -7, p)) END M.
        """);
    Files.writeString(
        folder.resolve("c.c"),
        """
        #include <stdarg.h>
        typedef int (*P)(int, char, int);
        int f(int n, ...) {
          va_list rest;
          va_start(rest, n);
          int b = va_arg(rest, int), d = va_arg(rest, int);
          return va_arg(rest, P)(n, b, d);
        }
        """);
    succeed("compile -c @c.c -o @c.o" + isa);
    assertEquals(new Cli(55, "", ""), run("run @M.mod @c.o" + isa));
  }

  @Test
  void assemblyAloneIsPreprocessedToo() throws IOException {
    Files.writeString(
        folder.resolve("a.S"),
        "#include \"three.h\"\n.globl _start\n_start: li a0, THREE + MORE + __riscv_xlen\n"
            + "li a7, 93; ecall\n");
    assertEquals(new Cli(39, "", ""), run("run @a.S -D MORE=4 --isa rv32im"));
  }

  @Test
  void objectsAndProgramsNameTheirExtensions() throws IOException {
    Files.writeString(folder.resolve("a.s"), ".globl _start\n_start: clz a0, a0\n");
    succeed("compile -c @a.s -o @a.o --isa rv64imc+zbb");
    succeed("link @a.o -o @ours --isa rv64imc+zbb");
    Tools.output(folder, "riscv64-unknown-elf-ld", "a.o", "-o", "theirs");
    for (String file : new String[] {"a.o", "ours", "theirs"}) {
      String listing = Tools.output(folder, "riscv64-unknown-elf-objdump", "-d", file);
      assertTrue(listing.contains("clz\ta0,a0"), listing);
    }
  }

  @Test
  void anObjectOfModula2EndsThroughTheProgramsLibrary() throws IOException {
    Files.writeString(folder.resolve("M.mod"), "MODULE M; IMPORT other; BEGIN other.say END M.");
    Files.writeString(
        folder.resolve("d.c"),
        "int doubled(int x) __asm__(\"Mixed.Double\"); int doubled(int x) { return x; }");
    succeed("compile -c @M.mod -o @M.o" + RISCV);
    succeed("compile -c @half.c @d.c -o @c.o" + RISCV);
    assertEquals(new Cli(0, "flushed\n", ""), run("run @M.o @c.o" + RISCV));
  }

  @Test
  void objectsWorkWhereDataHasItsOwnMemoryOfWords() throws IOException {
    String isa = " --isa ../compiler/backend/src/test/cases/processors/words16.isa";
    Files.writeString(
        folder.resolve("a.c"), "const char add[] = {1, 2}; int twice(int x) { return 2 * x; }");
    Files.writeString(
        folder.resolve("b.c"),
        "extern const char add[]; int twice(int), (*volatile p)(int) = twice; int main() { return"
            + " p(4) + add[1]; }");
    succeed("compile -c @a.c -o @a.o" + isa);
    assertEquals(new Cli(10, "", ""), run("run @b.c @a.o" + isa));
  }

  @Test
  void helloWorldIsSmall() throws IOException {
    succeed(
        "compile --isa rv32imc ../examples/c/hello.c -o @hello.bin --host bare --console 0x10000"
            + " --stop 0x10004");
    assertTrue(Files.size(folder.resolve("hello.bin")) < 2000);
  }

  @Test
  void thePreprocessorTakesItsOptionsInOrder() throws IOException {
    Files.writeString(folder.resolve("a.c"), "A B C THREE\n");
    assertEquals(
        "2 B x 3",
        succeed("compile -E -P -DA=1 -D B -UA -DA=2 @a.c -U B -D C=x -include @three.h").strip());
    assertEquals(
        "t: @a.c \\\n @three.h\n".replace("@", folder + "/"),
        succeed("compile -MM -MT t -include@three.h @a.c"));
  }

  @ParameterizedTest
  @CsvSource({
    "-march=rv32i, 2, -march=rv32i is not supported",
    "-fopenmp, 2, -fopenmp is not supported",
    "'-Wl,--wrap=f', 2, no option --wrap=f",
    "-lnothing, 2, cannot find libnothing.a",
    "-nostdlib, 1, `$printf` is not defined",
    "--rom 0+1K --ram 0x2000+4K, 1, do not fit",
  })
  void whatCannotBeDoneIsRefused(String options, int status, String message) {
    Cli result = run("compile ../examples/c/hello.c -o @out " + options + RISCV);
    assertEquals(status, result.status(), result.err());
    assertTrue(result.err().contains(message), result.err());
    assertFalse(Files.exists(folder.resolve("out")));
  }
}
