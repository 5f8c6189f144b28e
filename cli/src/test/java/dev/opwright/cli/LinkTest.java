package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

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

class LinkTest {
  private static final String GNU = "riscv64-unknown-elf-";
  private static final Path CASES = Path.of("src/test/cases/link").toAbsolutePath();
  private static final Path PICOLIBC = Path.of("/usr/lib/picolibc/riscv64-unknown-elf/lib");
  private static final String PRINTED = "25 abc 5 0 1 8.7750 -1\n";

  @TempDir Path folder;

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  private void succeed(String line) {
    assertEquals(new Cli(0, "", ""), Cli.runLine(folder, line), line);
  }

  private String tool(String line) {
    Tools.Result result = Tools.run(folder, (Object[]) line.split(" "));
    assertEquals("0", result.status() + result.err(), line);
    return result.out();
  }

  private String hex(String name) throws IOException {
    return HexFormat.of().formatHex(Files.readAllBytes(folder.resolve(name)));
  }

  private void assertRefused(String line, String text) {
    Cli result = Cli.runLine(folder, line + " -o @refused.elf");
    assertTrue(
        result.status() != 0 && result.err().replace(folder + "/", "").contains(text),
        result.err());
    assertFalse(Files.exists(folder.resolve("refused.elf")));
  }

  @ParameterizedTest
  @CsvSource({"32, ilp32", "64, lp64"})
  void linksPicolibcWithItsOwnScript(int bits, String abi) {
    Tools.requireFile(PICOLIBC);
    String gcc =
        GNU
            + "gcc --specs=picolibc.specs -march=rv%dimac -mabi=%s -mcmodel=medany "
                .formatted(bits, abi);
    Path libraries = PICOLIBC.resolve("rv%dimac/%s".formatted(bits, abi));
    String link =
        "link --isa rv%dimc_zicsr -L%s -lc %s -T%s/picolibc.ld --gc-sections "
            .formatted(bits, libraries, tool(gcc + "-print-libgcc-file-name").strip(), PICOLIBC);
    tool(
        gcc
            + "-g -O2 -fcommon -ffunction-sections -DBOARD -o board.o -c "
            + CASES.resolve("program.c"));
    succeed(
        link
            + libraries
            + "/crt0-hosted.o @board.o --defsym=__flash=0x80000000 --defsym=__ram=0x80100000 -o"
            + " @board");
    assertEquals(
        new Cli(7, PRINTED, ""),
        Cli.runLine(folder, "run --isa rv%dimc_zicsr --host bare @board".formatted(bits)));
    assertTrue(tool(GNU + "readelf -aw board").contains("program.c"));
    String main =
        tool(GNU + "nm board")
            .lines()
            .filter(it -> it.endsWith(" main"))
            .findFirst()
            .orElseThrow()
            .split(" ")[0];
    assertTrue(tool(GNU + "addr2line -e board " + main).contains("program.c:52"));

    tool(gcc + "-O2 -fPIC -o linux.o -c " + CASES.resolve("program.c"));
    succeed("asm --isa rv%dimc %s -o @start.o".formatted(bits, CASES.resolve("linux.s")));
    succeed(link + "@start.o @linux.o -o @linux");
    assertEquals(new Tools.Result(7, PRINTED, ""), Tools.run(folder, "qemu-riscv" + bits, "linux"));
    assertEquals(
        new Cli(7, PRINTED, ""), Cli.runLine(folder, "run --isa rv%dimc @linux".formatted(bits)));
    tool(GNU + "readelf -a linux start.o");
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 64})
  void otherLinkersTakeOurObjects(int bits) throws IOException {
    write(
        "twice.s",
        ".globl twice\n"
            + "twice: add a0, a0, a0\n"
            + " lw a1, bias\n"
            + " add a0, a0, a1\n"
            + " ret\n"
            + ".data\n"
            + "bias: .word 2\n");
    write(
        "main.ssa",
        "# pointer-bits: "
            + bits
            + "\nexport function w $main() {\n@start\n %r =w call $twice(w 20)\n ret %r\n}\n");
    succeed("asm --isa rv%dimc @twice.s -o @twice.o".formatted(bits));
    succeed("compile --isa rv%dimc -c @main.ssa -o @main.o".formatted(bits));
    tool(GNU + "readelf -a main.o twice.o");
    for (String linker : new String[] {GNU + "ld", "ld.lld"}) {
      tool(linker + " -melf%dlriscv main.o twice.o -o theirs".formatted(bits));
      assertEquals(42, Tools.run(folder, "qemu-riscv" + bits, "theirs").status(), linker);
    }
    for (String inputs :
        new String[] {"@main.o @twice.o", "@main.ssa @twice.s", "@twice.s @main.o"}) {
      assertEquals(
          new Cli(42, "", ""), Cli.runLine(folder, "run --isa rv%dimc %s".formatted(bits, inputs)));
    }
    tool(GNU + "objcopy --redefine-sym twice=double twice.o");
    assertRefused("link --isa rv%dimc @main.o @twice.o".formatted(bits), "`twice` is not defined");
    succeed(
        "link --isa rv%dimc @main.o @twice.o --defsym twice=double -o @renamed".formatted(bits));
    assertEquals(42, Cli.runLine(folder, "run --isa rv%dimc @renamed".formatted(bits)).status());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tiny16/tiny16.isa",
        "processors/mips.isa",
        "processors/msp430.isa",
        "vadl/wren-board.isa"
      })
  void compiledObjectsRunOnAnyProcessor(String example) throws IOException {
    String isa = " --isa " + Tools.checkout().resolve("examples/" + example);
    String order = example.contains("mips") ? "# byte-order: big\n" : "";
    String head =
        order
            + "# pointer-bits: "
            + (example.contains("mips") || example.contains("wren") ? 32 : 16)
            + "\n";
    write(
        "count.ssa",
        head
            + "data $n = align 4 { z 4 }\n"
            + "export function w $count() {\n"
            + "@start\n"
            + " %a =w loadw $n\n"
            + " %b =w add %a, 21\n"
            + " storew %b, $n\n"
            + " ret %b\n"
            + "}\n");
    write(
        "main.ssa",
        head
            + "export function w $main() {\n"
            + "@start\n"
            + " %a =w call $count()\n"
            + " %b =w call $count()\n"
            + " ret %b\n"
            + "}\n");
    succeed("compile -c @count.ssa -o @count.o" + isa);
    succeed("compile -c @main.ssa -o @main.o" + isa);
    succeed("link @count.o @main.o -o @a.elf" + isa);
    assertEquals(new Cli(42, "", ""), Cli.runLine(folder, "run @a.elf" + isa));
    assertEquals(new Cli(42, "", ""), Cli.runLine(folder, "run @main.ssa @count.o" + isa));
  }

  @Test
  void constructorsThatNothingWouldRunAreRefused() throws IOException {
    write("main.ssa", "export function w $main() {\n@start\n ret 0\n}\n");
    write("c.s", "f: ret\n.section .init_array\n.dword f\n");
    succeed("compile --isa rv64im -c @main.ssa -o @main.o");
    assertRefused(
        "asm --isa rv64im @main.o @c.s", "nothing would run the section `.init_array` of c.s");
  }

  @Test
  void readsCompressedDebugInformation() throws IOException {
    for (String name : new String[] {"_start", "other"}) {
      write(
          name + ".c",
          "struct s { int a, b, c, d, e, f, g, h; } %s_data; void %1$s(void) {}".formatted(name));
      tool(GNU + "gcc -march=rv64imc -mabi=lp64 -g -gz -c " + name + ".c");
    }
    succeed("link --isa rv64imc @_start.o @other.o -o @a.elf");
    assertTrue(tool(GNU + "readelf -w a.elf").contains("other_data"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "relocations { R: 200, \"Jmp\" } | no operand `Jmp`",
        "relocations { R: 200, \"%nope(Imm)\" } | no modifier",
        "relocations { R: 1, \"set 32\" } | two relocations",
        "relaxations { statements: \"ret {}\" } | no instruction"
      })
  void checkFindsWrongRelocations(String section, String reason) throws IOException {
    write("a.isa", "isa a extends rv32i\nsection " + section + "\n");
    assertTrue(Cli.runLine(folder, "check @a.isa").err().contains(reason));
  }

  @Test
  void gnuLdGivesOurValuesOrRefuses() throws IOException {
    write(
        "a.s",
        ".globl _start\n"
            + ".weak f, g\n"
            + ".set g, f\n"
            + "_start: li a0, far\n"
            + "f: .insn i 0x13, 5, a0, a0, 12\n"
            + " li a7, (90 + 3)\n"
            + " ecall\n");
    succeed("asm --isa rv32i @a.s -o @a.o");
    tool(GNU + "ld -melf32lriscv a.o --defsym=far=0x2A000 -o a");
    assertEquals(42, Tools.run(folder, "qemu-riscv32", "a").status());
    for (String line : new String[] {".word far / 2", ".globl x\nx = far + 4", ".space far & 3"}) {
      write("a.s", ".globl _start\n_start: nop\n" + line + "\n");
      succeed("asm --isa rv32i @a.s -o @a.o");
      succeed("link --isa rv32i @a.o --defsym=far=2 -o @a");
      assertTrue(
          Tools.run(folder, GNU + "ld", "-melf32lriscv", "a.o", "--defsym=far=2")
              .err()
              .contains("unsupported relocation"),
          line);
    }
  }

  @Test
  void aSectionWithoutFlagsIsLoadedAmongOthers() throws IOException {
    write("a.s", ".section .vectors\n.word f\n.text\nf: .word 1\n");
    tool(GNU + "as -march=rv32i -mabi=ilp32 a.s -o a.o");
    write("a.ld", "SECTIONS { .text : { KEEP(*(.vectors)) *(.text) } }");
    succeed("link --isa rv32i @a.o -T @a.ld --gc-sections -o @a.bin");
    assertEquals("0400000001000000", hex("a.bin"));
    write("a.ld", "SECTIONS { .text : { *(.text) } .info 0 : { *(.vectors) end = .; } }");
    assertRefused("link --isa rv32i @a.o -T @a.ld", "`.info` is not loaded");
  }

  @Test
  void smallDataIsWithinTheBoundsOfData() throws IOException {
    write(
        "a.s",
        ".word __start_data, __stop_data, s\n.section .sdata,\"aw\"\ns: .word 2\n.data\n.word 1\n");
    tool(GNU + "as -march=rv32i -mabi=ilp32 a.s -o a.o");
    succeed("link --isa rv32i @a.o -o @a.bin");
    assertEquals("0c00000014000000100000000100000002000000", hex("a.bin"));
  }

  @Test
  void objectsOfVersion1StillLink() throws IOException {
    succeed(
        "link --isa 6502 %s/version-1.o %1$s/version-1.a --origin 0x800 -o @a.bin"
            .formatted(CASES));
    assertEquals("a200a512200f08d0f7a91413000f088d01f0606869", hex("a.bin"));
  }

  @Test
  void takesOnlyTheMembersThatAreNeeded() throws IOException {
    for (String member : new String[] {"a: dw b", "b: db 2", "c: db 3"}) {
      write("m.asm", "  public " + member.charAt(0) + "\n" + member);
      succeed("asm --isa 6502 @m.asm -o @" + member.charAt(0) + ".o");
    }
    tool(GNU + "ar rcS libfirst.a b.o c.o");
    tool(GNU + "ar rcS libsecond.a a.o");
    write("main.asm", "  dw a");
    succeed("asm --isa 6502 @main.asm -L@ -lfirst -lsecond -o @a.bin --map @a.map");
    assertEquals("0300020200", hex("a.bin"));
    assertTrue(
        Files.readString(folder.resolve("a.map")).contains("libfirst.a(b.o)\n    0x0002  b\n"));
    succeed("asm --isa 6502 @main.asm -L@ -lfirst -lsecond -u c -o @a.bin");
    assertEquals(6, Files.size(folder.resolve("a.bin")));
    succeed("link --isa 6502 --whole-archive @libfirst.a -o @a.bin");
    assertEquals("0203", hex("a.bin"));
  }

  @Test
  void findingsNameTheObjectTheFunctionAndTheLine() throws IOException {
    write("a.s", ".globl f\nf: nop\ng: jal far\n call missing\n");
    write("b.s", ".globl f\nf: ret\n");
    succeed("asm --isa rv32i @a.s -o @a.o");
    tool(GNU + "as -march=rv32i -mabi=ilp32 a.s -o gnu.o");
    String link = "link --isa rv32i --defsym far=0x4000000 ";
    assertRefused(link + "@a.o", "a.o: in function `g` (a.s:4): `missing` is not defined");
    assertRefused(link + "@a.o", "error[E1009]: a.o: in function `g` (a.s:3): ");
    assertRefused(link + "@gnu.o", "gnu.o: in function `g` (.text+0x4): `far` is out of reach");
    assertRefused(link + "@a.o @gnu.o", "`f` is defined twice; first defined here: a.o (a.s:2)");
    assertRefused("asm --isa rv32i @b.s @a.o", "`f` is defined twice; first defined here: b.s:2");
    assertRefused("link --isa rv64im @a.o", "not for rv64im");
    assertRefused("link --isa rv32i @a.s", "no object and no archive");
    assertRefused("link --isa rv32i @a.o -lnone", "cannot find libnone.a");
    assertRefused("link --isa rv32i @a.o --entry nowhere", "the entry `nowhere` is not defined");
  }

  @Test
  void anObjectIsForOneProcessorAndKeepsNothingOfAWholeProgram() throws IOException {
    write("a.asm", "  nop\n");
    succeed("asm --isa z80 @a.asm -o @a.o");
    succeed("link --isa z80n @a.o -o @a.bin");
    assertRefused("link --isa 6502 @a.o", "not for 6502");
    succeed("asm --isa z80n @a.asm -o @a.o");
    assertRefused("link --isa z80 @a.o", "an object for z80n, not for z80");
    write("c.s", "j 1f\n");
    assertTrue(
        Cli.runLine(folder, "asm --isa rv32i @c.s -o @c.o")
            .err()
            .contains("c.s:1:3: error[E1002]"));
    write("b.asm", "  output \"x.bin\"\n  nop\n");
    assertTrue(
        Cli.runLine(folder, "asm --isa z80 --dialect sjasmplus @b.asm -o @b.o")
            .err()
            .contains("cannot be kept in an object"));
  }
}
