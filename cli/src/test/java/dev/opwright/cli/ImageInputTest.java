package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file is read as what it is, or refused. */
class ImageInputTest {
  private static final String GNU = "riscv64-unknown-elf-";

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private void assertRefused(String line, String cause) {
    Cli run = Cli.runLine(folder, line);
    assertTrue(run.err().contains(cause), line + "\n" + run);
    assertEquals(1, run.status());
  }

  private void build(String source) throws IOException {
    write("a.s", source);
    Tools.output(folder, GNU + "as", "-march=rv32imc", "-mabi=ilp32", "a.s", "-o", "a.o");
    Tools.output(folder, GNU + "ld", "-melf32lriscv", "a.o", "-o", "a");
  }

  @ParameterizedTest
  @CsvSource({
    "a.dat, '; a comment~:0301000041C9767C~:00000001FF~'",
    "a.bin, S106010041C97678~S9030000FC"
  })
  void recordsAreKnownByTheirContents(String name, String text) throws IOException {
    write(name, "\uFEFF" + text.replace("~", "\r\n"));
    Cli run = Cli.runLine(folder, "dis --isa z80 @" + name);
    assertTrue(run.out().startsWith("0100  41 "), run.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "a.txt, ' ld a, 1 ; größe', is text",
    "a.cpp, int main() { return 0; }~, is text",
    "a.mem, 3e~01~, is text",
    "a.bin, 3e~01~76~, is text",
    "a.lib, !<arch>~, is an archive",
    "a.tap, x, is a tape",
    "a.srec, S0090000672E73726563B4~S210010000456508419308D0057300000018~, cut short",
    "a.s19, '', cut short",
    "a.hex, :010000007689~, cut short"
  })
  void otherFilesAreRefusedUnlessRawInsists(String name, String text, String cause)
      throws IOException {
    write(name, text.replace('~', '\n'));
    assertRefused("dis --isa z80 @" + name, cause);
    assertRefused("run --isa z80 @" + name, cause);
    assertEquals(0, Cli.runLine(folder, "dis --isa z80 --raw @" + name).status());
  }

  @Test
  void textInAnyEncodingIsRefused() throws IOException {
    for (Charset charset : List.of(StandardCharsets.ISO_8859_1, StandardCharsets.UTF_16)) {
      Files.writeString(folder.resolve("a.txt"), " nop ; déjà été\r\n", charset);
      assertRefused("dis --isa z80 @a.txt", "text");
    }
  }

  @Test
  void rawRunsAnyFile() throws IOException {
    write("a.asm", "AAAAv");
    assertEquals(new Cli(0, "", ""), Cli.runLine(folder, "run --isa z80 --raw @a.asm"));
  }

  @Test
  void anElfFileMustSuitTheProcessorAndTheCommand() throws IOException {
    build(".globl _start\n_start: li a0, 3; li a7, 93; ecall\n");
    assertEquals(3, Cli.runLine(folder, "run --isa rv32imc @a").status());
    assertEquals(3, Cli.runLine(folder, "run --isa rv32imc @a.o").status());
    Files.copy(folder.resolve("a.o"), folder.resolve("object"));
    assertRefused("run --isa rv32imc @object", "relocatable object");
    Tools.output(
        folder, GNU + "as", "-march=rv32i", "-mabi=ilp32", "-mbig-endian", "a.s", "-o", "big.o");
    byte[] bytes = Files.readAllBytes(folder.resolve("a"));
    bytes[16] = 4;
    Files.write(folder.resolve("core"), bytes);
    bytes[16] = 3;
    Files.write(folder.resolve("shared"), bytes);
    assertRefused("run --isa rv32imc @shared", "shared library");
    for (String command : List.of("run", "dis")) {
      assertRefused(command + " --isa rv32imc @big.o", "big-endian");
      assertRefused(command + " --isa rv32imc @core", "core dump");
      assertRefused(command + " --isa rv64imc @a", "32-bit");
      assertRefused(command + " --isa z80 @a", "machine 243");
      assertRefused(command + " --isa 6502 @a", "machine 243");
    }
  }

  @Test
  void aDynamicFileIsListedAndNeedsItsLoaderToRun() {
    Path libc = Tools.requireFile(Path.of("/usr/riscv64-linux-gnu/lib/libc.so.6"));
    assertRefused("run --sysroot @ " + libc, "dynamically linked");
    assertTrue(Cli.run("run", libc).out().startsWith("GNU C Library"));
    assertTrue(Cli.run("dis", "--isa", "rv64imc", libc).out().contains("\nabort:\n"));
  }

  /** Sections, labels, and each instruction's address; data is left out. */
  private static List<String> outline(String listing, String pattern) {
    return Pattern.compile(pattern, Pattern.MULTILINE)
        .matcher(listing)
        .results()
        .map(
            it ->
                it.group(1) != null ? it.group(1) : it.group(2) != null ? it.group(2) : it.group(3))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "a.o"})
  void disAgreesWithObjdump(String file) throws IOException {
    build(
        """
        .globl _start
        local:
        _start: addi a0, a0, 1
          .half 0x0013
        after: li a0, 0x12345678
          .byte 0x13, 0
          ret
        .type table, @object
        table: .word 0x13, 0x13
        .section .boot, "ax"
        g: addi a1, a1, 1
          ret
        .data
        counter: .word 0
        limit: .word 0
        """);
    List<String> theirs =
        outline(
            Tools.output(folder, GNU + "objdump", "-d", file),
            "section (\\S+):$|^\\w+ <(\\w+)>:$|^ *(\\w+):\\t\\w+ +\\t[a-z]");
    assertEquals(List.of(".text", "_start"), theirs.subList(0, 2));
    assertEquals(
        theirs,
        outline(
            Cli.runLine(folder, "dis --isa rv32imc @" + file).out(),
            "^section (\\S+)$|^(\\w+):$|^0*(\\w+)  [\\w ]{11}  [a-z]"));
    write(
        "again.s",
        Cli.runLine(folder, "dis --isa rv32imc --source --section .text @" + file).out());
    assertEquals(new Cli(0, "", ""), Cli.runLine(folder, "asm --isa rv32imc @again.s -o @ours"));
    Tools.output(folder, GNU + "objcopy", "-Obinary", "-j.text", file, "theirs");
    assertEquals(-1, Files.mismatch(folder.resolve("theirs"), folder.resolve("ours")));
  }

  @Test
  void noInstructionRunsOverASymbol() throws IOException {
    write("a.asm", " db 0x21\nnext: ld a, 1\n");
    Cli.runLine(folder, "asm --isa z80 @a.asm -o @a.elf");
    assertTrue(Cli.runLine(folder, "dis --isa z80 @a.elf").out().contains("\nnext:\n0001  3e 01 "));
  }
}
