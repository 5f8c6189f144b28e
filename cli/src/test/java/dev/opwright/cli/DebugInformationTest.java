package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.images.SourceLine;
import dev.opwright.images.dwarf.LineTable;
import dev.opwright.images.elf.ElfFile;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DebugInformationTest {
  private static final String MAIN =
      """
      .macro twice
        nop
        nop
      .endm
      .globl _start
      _start:
        call helper
        twice
        beqz a0, 1f
        .balign 16
      1: .rept 2
        addi a0, a0, 1
        .endr
        call crash
      .include "helper.inc"
      .section .text.unused, "ax"
      .globl unused
      unused: .rept 40
        nop
        .endr
      """;

  private static final String C =
      """
      static int table[8];
      __attribute__((noinline)) int sum(int n) {
        int total = 0;
        for (int i = 0; i < n; i++)
          total += table[i] += i;
        return total;
      }
      int unused(int n) { return sum(n) * sum(n + 1); }
      void crash(void) {
        *(volatile int *) 8 = sum(5);
      }
      """;

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Path main() throws IOException {
    write("helper.inc", ".globl helper\nhelper: li a0, 1\n  ret\n");
    return write("main.s", MAIN);
  }

  private Path build(String output, Object... arguments) {
    var all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of("-o", folder.resolve(output)));
    assertEquals(new Cli(0, "", ""), Cli.run(all.toArray()));
    return folder.resolve(output);
  }

  /** What a GNU tool prints. It must not warn. */
  private String gnu(String tool, Object... arguments) {
    Tools.require("riscv64-unknown-elf-" + tool);
    var all = new ArrayList<Object>(List.of("riscv64-unknown-elf-" + tool));
    all.addAll(List.of(arguments));
    Tools.Result result = Tools.run(folder, all.toArray());
    assertEquals("0", result.status() + result.err());
    return result.out();
  }

  private Path gcc(String output, String... options) throws IOException {
    write("sum.c", C);
    var all =
        new ArrayList<>(List.of("-march=rv32imc", "-mabi=ilp32", "-ffunction-sections", "sum.c"));
    all.addAll(List.of(options));
    all.addAll(List.of("-o", output));
    gnu("gcc", all.toArray());
    return folder.resolve(output);
  }

  private static ElfFile open(Path file) throws IOException {
    return new ElfFile(
        ByteBuffer.wrap(Files.readAllBytes(file)),
        reason -> {
          throw new AssertionError(reason);
        });
  }

  private static ByteBuffer section(ElfFile file, String name) {
    return file.sections.stream()
        .filter(it -> it.name().equals(name))
        .map(ElfFile.Part::data)
        .findFirst()
        .orElse(ByteBuffer.allocate(0));
  }

  private static String brief(String place) {
    return place.replaceAll(".*/| \\(.*", "").replaceAll(".*:[?0]$", "?");
  }

  /** The line of each unit of the code, by our reader. */
  private static List<String> lines(Path program, int step) throws IOException {
    ElfFile file = open(program);
    long[] addresses = addresses(file, step);
    LineTable table = LineTable.read(name -> section(file, name), file.order, addresses[0] == 0);
    return LongStream.of(addresses)
        .mapToObj(it -> brief(table.find(it).map(SourceLine::toString).orElse("?")))
        .toList();
  }

  private static long[] addresses(ElfFile file, int step) {
    return file.sections.stream()
        .filter(it -> it.name().equals(".text"))
        .flatMapToLong(
            text -> LongStream.range(0, text.size() / step).map(it -> text.address() + step * it))
        .toArray();
  }

  /** The lines in the order of the code, once addr2line has agreed and readelf is content. */
  private String checkedLines(Path program) throws IOException {
    gnu("readelf", "-w", program);
    var arguments = new ArrayList<Object>(List.of("-e", program));
    LongStream.of(addresses(open(program), 2)).forEach(it -> arguments.add(Long.toHexString(it)));
    List<String> ours = lines(program, 2);
    assertEquals(
        gnu("addr2line", arguments.toArray()).lines().map(DebugInformationTest::brief).toList(),
        ours);
    return String.join(" ", ours.stream().filter(it -> !it.equals("?")).distinct().toList());
  }

  @ParameterizedTest
  @CsvSource({"rv32imc, elf32lriscv", "rv64imc, elf64lriscv"})
  void linesStayRightWhoeverLinks(String isa, String emulation) throws IOException {
    Path crash = write("crash.s", ".globl crash\ncrash:\n\n  lw a0, 8(zero)\n");
    Path first = build("main.o", "asm", "--isa", isa, "-g", main());
    Path second = build("crash.o", "asm", "--isa", isa, "-g", crash);
    gnu("readelf", "-w", first);
    gnu("ld", "-m", emulation, "--gc-sections", first, second, "-o", "gnu.elf");
    for (Path program :
        List.of(
            folder.resolve("gnu.elf"),
            build("linked.elf", "link", "--isa", isa, "--gc-sections", first, second),
            build("whole.elf", "asm", "--isa", isa, "--gc-sections", "-g", main(), crash))) {
      assertEquals(
          "main.s:7 main.s:8 main.s:9 main.s:12 main.s:14 helper.inc:2 helper.inc:3 crash.s:4",
          checkedLines(program));
      assertTrue(
          gnu("readelf", "-s", program).matches("(?s).* [1-9]\\d* FUNC +GLOBAL [^\n]* helper\n.*"));
      String fault = Cli.run("run", "--isa", isa, program).err();
      assertTrue(fault.contains("<crash> (" + crash + ":4): lw"), fault);
    }
  }

  @Test
  void codeThatIsLeftOutLendsNoLinesToCodeAtZero() throws IOException {
    Path crash = write("crash.s", ".globl crash\ncrash: ret\n");
    Path program =
        build(
            "zero.elf",
            "asm",
            "--isa",
            "rv32i",
            "--origin",
            0,
            "--gc-sections",
            "-g",
            main(),
            crash);
    gnu("readelf", "-w", program);
    assertEquals(
        List.of("main.s:7", "main.s:8", "main.s:8", "main.s:9"), lines(program, 4).subList(0, 4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-gdwarf-2", "-gdwarf-3", "-gdwarf-4", "-gdwarf-5"})
  void readsGccsTables(String version) throws IOException {
    Path object = gcc("sum.o", "-c", "-O1", "-g", version);
    Path program = build("sum.elf", "link", "--isa", "rv32imc", "--entry", "crash", object);
    assertTrue(checkedLines(program).contains("sum.c:5"));
    String fault = Cli.run("run", "--isa", "rv32imc", program).err();
    assertTrue(fault.contains(" (sum.c:10): "), fault);
  }

  @Test
  void readsCompressedTables() throws IOException {
    gcc("sum.o", "-c", "-g");
    gnu(
        "ld",
        "-m",
        "elf32lriscv",
        "-e",
        "crash",
        "--compress-debug-sections=zlib",
        "sum.o",
        "-o",
        "z.elf");
    assertTrue(gnu("readelf", "-SW", "z.elf").matches("(?s).*\\.debug_line [^\n]* C .*"));
    String fault = Cli.run("run", "--isa", "rv32imc", folder.resolve("z.elf")).err();
    assertTrue(fault.contains(" (sum.c:10): "), fault);
  }

  @ParameterizedTest
  @CsvSource({"-O0, -g", "-O2, -g3", "-Os, -gdwarf-4"})
  void assemblesWhatGccSaysAsGnuAsDoes(String level, String debug) throws IOException {
    Path source = gcc("sum.s", "-S", level, debug);
    gcc("gas.o", "-c", level, debug);
    Path object = build("ours.o", "asm", "--isa", "rv32imc", source);
    gnu("ld", "-m", "elf32lriscv", "-e", "crash", "gas.o", "-o", "gas.elf");
    gnu("ld", "-m", "elf32lriscv", "-e", "crash", object, "-o", "ours.elf");
    String expected = checkedLines(folder.resolve("gas.elf"));
    assertEquals(expected, checkedLines(folder.resolve("ours.elf")));
    assertEquals(
        expected,
        checkedLines(build("linked.elf", "link", "--isa", "rv32imc", "--entry", "crash", object)));
    assertEquals(
        expected,
        checkedLines(
            build("whole.elf", "asm", "--isa", "rv32imc", "-g", "--entry", "crash", source)));
    assertTrue(gnu("readelf", "-wi", "whole.elf").contains("total"));
    assertFalse(
        section(open(build("bare.elf", "asm", "--isa", "rv32imc", source)), ".debug_info")
            .hasRemaining());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-gdwarf-4", "-gdwarf-5", "-gz"})
  void aLinkErrorNamesTheLine(String option) throws IOException {
    write(
        "lack.c",
        "int f(void), g(void);\n"
            + "int a(void) { return 1; }\n"
            + "int b(void) {\n"
            + "  f();\n"
            + "  return g() + 1;\n"
            + "}\n");
    gnu(
        "gcc",
        "-march=rv32imc",
        "-mabi=ilp32",
        "-ffunction-sections",
        "-g",
        option,
        "-c",
        "lack.c");
    String errors =
        Cli.run("link", "--isa", "rv32imc", folder.resolve("lack.o"), "-o", folder.resolve("x"))
            .err();
    assertTrue(errors.contains("in function `b` (lack.c:4): `f`"), errors);
    assertTrue(errors.contains("in function `b` (lack.c:5): `g`"), errors);
  }

  @ParameterizedTest
  @CsvSource({
    "z80, opwright, org, db",
    "z80, pasmo, org, db",
    "z80, sjasmplus, org, db",
    "6502, ca65, .org, .byte"
  })
  void everyDialectHasLinesAndTheSameBytes(String isa, String dialect, String org, String data)
      throws IOException {
    Path source = write("a.asm", " %s 256\nstart: nop\n %s 1, 2\nnext: nop\n".formatted(org, data));
    Path listing = folder.resolve("a.lst");
    Path plain =
        build("plain.elf", "asm", "--isa", isa, "--dialect", dialect, source, "--listing", listing);
    String listed = Files.readString(listing);
    Path program =
        build(
            "a.elf", "asm", "--isa", isa, "--dialect", dialect, "-g", source, "--listing", listing);
    assertEquals(listed, Files.readString(listing));
    assertEquals(open(plain).programHeaders, open(program).programHeaders);
    ElfFile file = open(program);
    LineTable table = LineTable.read(name -> section(file, name), file.order, false);
    assertArrayEquals(
        new int[] {0, 2, 3, 3, 4, 0},
        LongStream.range(255, 261)
            .mapToInt(it -> table.find(it).map(SourceLine::line).orElse(0))
            .toArray());
    gnu("readelf", "-w", program);
    assertTrue(gnu("readelf", "-s", program).matches("(?s).* 3 FUNC [^\n]* start\n.*"));
  }

  @Test
  void aThreadsVariableHasTheOffsetThatGnuLdGivesIt() throws IOException {
    Path source =
        write(
            "t.s",
            """
            .globl _start
            _start: nop
            .section .tdata, "awT"
            .word 1, 2
            .globl x
            x: .word 3
            .section .debug_test, "", @progbits
            .dtprelword x + 0x800
            .dtpreldword x
            """);
    Path object = build("t.o", "asm", "--isa", "rv64im", source);
    gnu("ld", object, "-o", "ld.elf");
    // GNU as is no oracle here: it adds the variable's offset twice.
    ByteBuffer expected =
        ByteBuffer.allocate(12).order(ByteOrder.LITTLE_ENDIAN).putInt(8).putLong(8 - 0x800).flip();
    assertEquals(expected, section(open(folder.resolve("ld.elf")), ".debug_test"));
    assertEquals(
        expected, section(open(build("t.elf", "link", "--isa", "rv64im", object)), ".debug_test"));
  }

  @Test
  void aSourceThatIsRunHasLinesWithNoOption() throws IOException {
    Path source =
        write("loop.s", "_start: li t0, 3\n1: addi t0, t0, -1\n  bnez t0, 1b\n  .word 0\n");
    String trace = Cli.run("run", "--isa", "rv32i", "--trace", "text", source).err();
    assertTrue(trace.contains("t0=0x2 (" + source + ":2)\n"), trace);
    assertTrue(trace.contains("<_start+0xc> (" + source + ":4)"), trace);
    String profile = Cli.run("run", "--isa", "rv32i", "--profile", source).err();
    assertTrue(profile.contains(" 3  " + source + ":3\n"), profile);
  }

  @ParameterizedTest
  @CsvSource({"rv32imc, Queens", "rv64imc, Words"})
  void compiledCodeIsTheSameWithLines(String isa, String module) throws IOException {
    Path source = Tools.checkout().resolve("examples/modula2/" + module + ".mod");
    Path program = build("debug.elf", "compile", "--isa", isa, "-g", source);
    assertEquals(
        section(open(build("plain.elf", "compile", "--isa", isa, source)), ".text"),
        section(open(program), ".text"));
    assertTrue(checkedLines(program).contains(module + ".mod:"));
    assertTrue(gnu("readelf", "-s", program).matches("(?s).* [1-9]\\d* FUNC [^\n]* _start\n.*"));
  }

  @ParameterizedTest
  @CsvSource({"'', '', crash.ssa:4", "'dbgfile \"a.c\"', 'dbgloc 12, 3', a.c:12"})
  void ilHasItsOwnLinesOrThoseThatItGives(String file, String mark, String line)
      throws IOException {
    Path source =
        write(
            "crash.ssa",
            "%s\nexport function w $main() {\n@s\n%s%%x =w loadw 8\nret %%x\n}\n"
                .formatted(file, mark.isEmpty() ? "" : mark + "\n"));
    Path object = build("crash.o", "compile", "--isa", "rv64im", "-g", "--no-optimize", source);
    gnu("ld", object, "-o", "gnu.elf");
    assertTrue(checkedLines(folder.resolve("gnu.elf")).contains(line));
    String fault = Cli.run("run", "--isa", "rv64im", "-g", source).err();
    assertTrue(fault.contains(".ssa:") == file.isEmpty() && fault.contains(line + "): lw"), fault);
  }

  @Test
  void aLinkErrorInCompiledCodeNamesTheLine() throws IOException {
    Path source = write("f.ssa", "export function $f() {\n@s\n call $g()\n call $h()\n ret\n}\n");
    Path object = build("f.o", "compile", "--isa", "rv64im", "-g", source);
    String errors = Cli.run("link", "--isa", "rv64im", object, "-o", folder.resolve("x")).err();
    assertTrue(errors.contains("in function `f` (" + source + ":4): `h`"), errors);
  }

  @Test
  void anOutputThatCannotHoldItIsMisuse() throws IOException {
    Cli result =
        Cli.run("asm", "--isa", "z80", "-g", write("a.asm", " nop"), "-o", folder.resolve("a.bin"));
    assertEquals(2, result.status());
    assertTrue(result.err().contains("ELF"), result.err());
  }

  @Test
  void aDamagedTableNeverThrows() throws IOException {
    var random = new Random(Long.getLong("seed", 1));
    int found = 0;
    for (String version : List.of("-gdwarf-3", "-gdwarf-5")) {
      ElfFile file =
          open(build("sum.elf", "link", "--isa", "rv32imc", gcc("sum.o", "-c", "-g", version)));
      byte[] whole = new byte[section(file, ".debug_line").limit()];
      section(file, ".debug_line").get(0, whole);
      long[] addresses = addresses(file, 16);
      for (int round = 0; round < Integer.getInteger("mutations", 3000); round++) {
        byte[] bytes =
            Arrays.copyOf(
                whole, whole.length - (round % 10 == 0 ? random.nextInt(whole.length) : 0));
        for (int left = random.nextInt(4); left >= 0; left--) {
          bytes[random.nextInt(Math.min(bytes.length, 20 << left * 2))] =
              (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(3) - 1);
        }
        LineTable table =
            LineTable.read(
                name -> name.equals(".debug_line") ? ByteBuffer.wrap(bytes) : section(file, name),
                file.order,
                true);
        found += (int) LongStream.of(addresses).filter(it -> table.find(it).isPresent()).count();
      }
    }
    assertTrue(found > 0);
  }
}
