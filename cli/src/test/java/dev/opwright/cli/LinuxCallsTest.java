package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinuxCallsTest {
  private static final String NAMES =
      """
      .data
      file: .asciz "file"
      fresh: .asciz "fresh"
      empty: .asciz "empty"
      full: .asciz "full"
      inner: .asciz "full/inner"
      """;

  @TempDir Path folder;

  private Path build(String text) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("calls.s"), "_start:\n" + text + "li a7, 93\necall\n" + NAMES);
    Path program = folder.resolve("calls");
    assertEquals(
        new Cli(0, "", ""),
        Cli.run("asm", "--isa", "rv32im", source, "--format", "elf", "-o", program));
    assertTrue(program.toFile().setExecutable(true));
    return program;
  }

  private Path tree(String name) throws IOException {
    Path root = folder.resolve(name);
    Files.createDirectories(root.resolve("empty"));
    Files.createDirectories(root.resolve("full/kept"));
    Files.writeString(root.resolve("file"), "text");
    return root;
  }

  /** The calls are unlinkat, openat and renameat2. A failure gives its error number. */
  @ParameterizedTest
  @CsvSource({
    "35, file, 0, 0, 0",
    "35, empty, 0, 0, 21",
    "35, empty, 0x200, 0, 0",
    "35, file, 0x200, 0, 20",
    "35, full, 0x200, 0, 39",
    "35, fresh, 0x200, 0, 2",
    "56, fresh, 0x40, 0644, 0",
    "56, file, 0x40, 0644, 0",
    "56, file, 0xC1, 0644, 17",
    "276, file, -100, fresh, 0",
    "276, file, -100, empty, 21",
    "276, empty, -100, file, 20",
    "276, empty, -100, full, 39",
    "276, full, -100, inner, 22",
    "276, fresh, -100, empty, 2"
  })
  void callsOnFilesEndAsUnderQemu(int call, String name, String third, String fourth, int error)
      throws IOException {
    Path program =
        build(
            """
            li a0, -100
            la a1, %s
            li a2, %s
            %s a3, %s
            li a4, 0
            li a7, %s
            ecall
            neg a0, a0
            bgez a0, 1f
            li a0, 0
            1:
            """
                .formatted(name, third, fourth.startsWith("0") ? "li" : "la", fourth, call));
    assertEquals(
        new Cli(error, "", ""), Cli.run("run", "--isa", "rv32im", program, "--dir", tree("ours")));
    Tools.require("qemu-riscv32");
    assertEquals(error, Tools.run(tree("theirs"), "qemu-riscv32", program).status());
  }

  @Test
  void unmappedPagesComeBackAsZeros() throws IOException {
    // Blocks of 4 to 400 MiB, in all far more than the heap's range.
    Path program =
        build(
            """
            li s1, 0
            1: li t0, 0x400000
            add s1, s1, t0
            li a0, 0
            mv a1, s1
            li a2, 3
            li a3, 0x22
            li a7, 222
            ecall
            add s0, a0, s1
            lw t0, -4(s0)
            bnez t0, 2f
            sw s1, -4(s0)
            li a7, 215
            ecall
            li t0, 0x19000000
            bne s1, t0, 1b
            li a0, 42
            2:
            """);
    assertEquals(new Cli(42, "", ""), Cli.run("run", "--isa", "rv32im", program));
  }
}
