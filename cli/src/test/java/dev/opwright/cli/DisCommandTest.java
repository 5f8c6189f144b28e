package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonParser;
import dev.opwright.images.Cells;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Listings agree with objdump's, and a source can be worked on. */
class DisCommandTest {
  private static final String GNU = "riscv64-unknown-elf-";
  private static final Path WORK = Path.of("src/test/cases/dis/work.c").toAbsolutePath();

  @TempDir Path folder;

  static List<Path> cases() {
    return Stream.of(".asm", ".s").flatMap(it -> Cases.in("dis", it).stream()).toList();
  }

  private String succeed(String line) {
    Cli run = Cli.runLine(folder, line);
    assertEquals(0, run.status(), line + "\n" + run.err());
    return run.out();
  }

  /** A case's first line is {@code ; ISA [--origin N] | OPTIONS}. With no origin it is ELF. */
  @ParameterizedTest
  @MethodSource("cases")
  void givesTheExpectedText(Path source) throws IOException {
    String[] head = Files.readAllLines(source).getFirst().substring(2).split(" \\| ");
    String isa = "--isa " + head[0].split(" ")[0];
    String image = head[0].contains("--origin") ? "a.bin" : "a.elf";
    succeed("asm " + isa + " " + source + " -o @" + image);
    String text = succeed("dis --isa " + head[0] + " @" + image + " " + head[1]);
    Cases.assertMatches(Path.of(source + ".expected"), text);
    if (head[1].contains("--source")) {
      String dialect = head[1].contains("--dialect") ? head[1].replace("--source", "") : "";
      Files.writeString(folder.resolve("b.s"), text);
      succeed("asm " + isa + dialect + " @b.s -o @b" + image);
      assertSameMemory(image, "b" + image);
    }
  }

  private void assertSameMemory(String one, String other) throws IOException {
    assertArrayEquals(flat(one), flat(other));
  }

  private byte[] flat(String name) {
    Path file = folder.resolve(name);
    return ImageFormat.BIN.encode(ImageFiles.read(file, Cells.BYTES, 0), WriteOptions.DEFAULT);
  }

  /** Puts a nop at the start of each quarter of the instructions, in turn. */
  private void assertRunsWithNop(String isa, String board) throws IOException {
    String run = "run --max-steps 50000000 --isa " + isa + board;
    Cli expected = Cli.runLine(folder, run + " @a.elf");
    assertFalse(expected.out().isEmpty(), expected.err());
    List<String> lines = succeed("dis --isa " + isa + " @a.elf --source").lines().toList();
    Files.write(folder.resolve("b.s"), lines);
    succeed("asm --isa " + isa + " @b.s -o @b.elf");
    assertSameMemory("a.elf", "b.elf");
    var places = new ArrayList<Integer>();
    for (int at = 1; at < lines.size(); at++) {
      if (Stream.of(lines.get(at - 1), lines.get(at))
          .allMatch(it -> it.matches(" +(?!d[bws] |org )[a-z].*"))) {
        places.add(at);
      }
    }
    for (int quarter = 0; quarter < 4; quarter++) {
      var edited = new ArrayList<>(lines);
      edited.add(places.get(places.size() * quarter / 4), "        nop");
      Files.write(folder.resolve("b.s"), edited);
      succeed("asm --isa " + isa + " @b.s -o @b.elf");
      assertEquals(expected, Cli.runLine(folder, run + " @b.elf"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "compile, rv32imc, modula2/Queens.mod",
    "compile, rv64imc, modula2/DotProduct.mod",
    "compile, rv32i, modula2/Hello.mod",
    "asm, rv32imc, assembly/hello.s",
    "asm, z80, assembly/hello.asm",
    "asm, ../examples/processors/mips.isa, processors/mips.s"
  })
  void ourProgramRunsAfterANopIsPutIn(String command, String isa, String example)
      throws IOException {
    succeed(command + " --isa " + isa + " ../examples/" + example + " -o @a.elf");
    assertRunsWithNop(isa, "");
  }

  @ParameterizedTest
  @CsvSource({
    "rv32imc, ilp32, medlow, -O2",
    "rv64imc, lp64, medany, -O2",
    "rv32im, ilp32, medany, -O0"
  })
  void gccsProgramRunsAfterANopIsPutIn(String isa, String abi, String model, String level)
      throws IOException {
    Tools.output(
        folder,
        GNU + "gcc",
        "-march=" + isa,
        "-mabi=" + abi,
        "-mcmodel=" + model,
        level,
        "-ffreestanding",
        "-S",
        WORK,
        "-o",
        "work.s");
    succeed("asm --isa " + isa + " @work.s -o @a.elf");
    assertRunsWithNop(isa, "");
  }

  @ParameterizedTest
  @CsvSource({"copied.asm", "low.asm"})
  void firmwareRunsAfterANopIsPutIn(String name) throws IOException {
    succeed("asm --isa z80 src/test/cases/dis/" + name + " -o @a.elf");
    assertRunsWithNop("z80", " --host bare --console io:1");
  }

  @Test
  void constantsAmongTheCodeMoveWithIt() throws IOException {
    Files.writeString(
        folder.resolve("a.ld"),
        "ENTRY(_start) SECTIONS { .text 0x10000 : { *(.text*) *(.rodata* .srodata*) }"
            + " .data 0x12000 : { *(.data* .sdata*) } .bss : { *(.bss* .sbss*) } }");
    compile("-nostdlib", "-Wl,--no-relax", "-T", "a.ld", "-o", "a.elf");
    assertRunsWithNop("rv32imc", "");
  }

  private void compile(String... options) {
    var command =
        new ArrayList<Object>(
            List.of(GNU + "gcc", "-march=rv32imc", "-mabi=ilp32", "-O2", "-ffreestanding", WORK));
    command.addAll(List.of(options));
    Tools.output(folder, command.toArray());
  }

  private static List<String> found(String regex, String text) {
    return Pattern.compile(regex, Pattern.MULTILINE)
        .matcher(text)
        .results()
        .map(it -> it.group(1) + " " + it.group(2))
        .toList();
  }

  @Test
  void aliasesAndTargetsAreObjdumps() {
    compile("-nostdlib", "-Wl,--no-relax", "-o", "a.elf");
    String theirs = Tools.output(folder, GNU + "objdump", "-d", "a.elf");
    String ours = succeed("dis @a.elf --aliases");
    // Some versions of objdump leave the `i` out of `addi`.
    String plain = "\\b(add|and|or|xor|sll|srl|sra)i\\b";
    assertEquals(
        found("^ *(\\w+):\\t[^\\t]+\\t(\\S+)", theirs.replaceAll(plain, "$1")),
        found("^0*(\\w+)  .{11}  (\\S+)", ours.replaceAll(plain, "$1")));
    List<String> targets = found("^0*(\\w+)  [^#\\n]*(<.*>)", ours);
    assertEquals(found("^ *(\\w+):\\t[^#\\n]*(<.*>)", theirs), targets);
    assertTrue(targets.size() > 3);
    assertTrue(
        found("^0*(\\w+)  .*#.*(<.*>)", ours)
            .containsAll(found("^ *(\\w+):\\t.*#.*(<(?:names|steps|total)>)", theirs)));
  }

  @Test
  void relocationsInAnArchiveAreObjdumps() {
    compile("-c", "-o", "work.o");
    Tools.output(folder, GNU + "ar", "rc", "a.a", "work.o");
    String ours = succeed("dis @a.a");
    List<String> theirs =
        found("\\t(\\w+): (R_.*)", Tools.output(folder, GNU + "objdump", "-dr", "a.a"));
    assertTrue(ours.startsWith("\nmember work.o\n") && theirs.size() > 20);
    assertEquals(
        theirs.stream().map(it -> it.replace('\t', ' ')).toList(),
        found("^ +0{0,7}(\\w+): (.*)", ours));
    assertEquals(
        theirs.size(),
        succeed("dis @a.a --json")
            .lines()
            .map(it -> JsonParser.parseString(it).getAsJsonObject())
            .filter(it -> it.get("member").getAsString().equals("work.o") && it.has("relocations"))
            .mapToInt(it -> it.getAsJsonArray("relocations").size())
            .sum());
  }

  @Test
  void aLibrarysStubsHaveTheirNames() {
    Path libc = Tools.requireFile(Path.of("/usr/riscv64-linux-gnu/lib/libc.so.6"));
    List<String> stubs =
        found(
            "^\\w+ <(\\w+)(@plt)>:",
            Tools.output(folder, GNU + "objdump", "-d", "-j", ".plt", libc));
    assertFalse(stubs.isEmpty());
    assertEquals(stubs, found("^(\\w+)(@plt):", succeed("dis " + libc + " --section .plt")));
  }

  @Test
  void anElfFilePicksItsProcessor() {
    succeed("asm --isa rv32imc ../examples/assembly/hello.s -o @a.elf");
    succeed("compile --isa rv64im ../examples/modula2/Hello.mod -o @b.elf");
    assertEquals(succeed("run --isa rv32imc @a.elf"), succeed("run @a.elf"));
    assertEquals(succeed("run --isa rv64im @b.elf"), succeed("run @b.elf"));
  }

  @Test
  void runReadsASymbolFile() throws IOException {
    Files.writeString(folder.resolve("a.asm"), "start: inc a\ndone: jr done\n");
    succeed("asm --isa z80 @a.asm -o @a.bin --symbols @a.sym");
    succeed("run --isa z80 @a.bin --symbols @a.sym --until done --max-steps 9");
    assertEquals(
        "\ndone:\n0001  18 fe        jr 0x0001 <done>\n",
        succeed("dis --isa z80 @a.bin --symbols @a.sym --range done+2"));
  }

  @ParameterizedTest
  @CsvSource({
    "--isa z80 --entry 0, without --source",
    "--isa z80 --source --range 0-1, with --source",
    "--isa z80 --source --entry 9, is outside",
    "--isa z80 --range 1-0, is no range",
    "--isa z80 --function main, has no symbol main",
    "--isa z80 --symbols @a.sym, a.sym:2",
    "--aliases, name its processor"
  })
  void mistakesAreNamed(String options, String cause) throws IOException {
    Files.write(folder.resolve("a.bin"), new byte[2]);
    Files.writeString(folder.resolve("a.sym"), "one = 1\ntwo = too\n");
    Cli run = Cli.runLine(folder, "dis @a.bin " + options);
    assertTrue(
        run.status() != 0 && run.out().isEmpty() && run.err().contains(cause), run.toString());
  }
}
