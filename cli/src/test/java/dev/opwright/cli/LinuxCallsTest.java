package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinuxCallsTest {
  private static final String NAMES = ".data\nfile: .asciz \"file\"\n";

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
    Path root = Files.createDirectory(folder.resolve(name));
    for (String target : List.of("a", "full", "gone")) {
      Files.createSymbolicLink(root.resolve("to_" + target), Path.of(target));
    }
    Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"));
    return root;
  }

  @ParameterizedTest
  @CsvSource({"32, ilp32", "64, lp64"})
  void everyCallEndsAsUnderQemu(int bits, String abi) throws IOException {
    Path program = folder.resolve("calls");
    Tools.output(
        Path.of("src/test/cases/linux"),
        "riscv64-unknown-elf-gcc",
        "-march=rv" + bits + "im",
        "-mabi=" + abi,
        "-O1",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-nostdlib",
        "-Wl,--no-relax",
        "calls.c",
        "-o",
        program);
    Tools.Result expected = Tools.run(tree("theirs"), "qemu-riscv" + bits, program);
    Cli run = Cli.run("run", "--isa", "rv" + bits + "im", program, "--dir", tree("ours"));
    assertEquals(7, expected.status(), expected::toString);
    var differing = new ArrayList<>(run.err().lines().toList());
    differing.removeAll(expected.err().lines().toList());
    assertEquals(List.of(), differing);
    assertEquals(new Cli(7, "", expected.err()), run);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "220|0|system call 220",
        "56|-100 file 0x200000|the flag 0x200000 of `open`",
        "56|-100 file 3|the access mode 3 of `open`",
        "56|-100 file 0x41 04755|the flag 0x800 of `open`",
        "276|-100 file -100 file 4|the flag 0x4 of `renameat2`",
        "222|0 4096 3 0x122|the flag 0x100 of `mmap`",
        "29|0 0x541B|the request 0x541b of `ioctl`",
        "403|11|the clock 11 of `clock_gettime`"
      })
  void whatIsLackingIsNamed(int call, String arguments, String name) throws IOException {
    var text = new StringBuilder();
    String[] values = arguments.split(" ");
    for (int at = 0; at < values.length; at++) {
      text.append(
          "%s a%s, %s\n".formatted(values[at].equals("file") ? "la" : "li", at, values[at]));
    }
    Cli run =
        Cli.run(
            "run",
            "--isa",
            "rv32im",
            build(text + "li a7, " + call + "\necall\n"),
            "--dir",
            tree("ours"));
    assertTrue(run.status() == 1 && run.err().contains(name + " is not provided"), run::toString);
  }

  /** Each loop is hot long before it leaves its memory, so translated code must see that too. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "la s0, _start|la s1, file; li t0, 4095; or s1, s1, t0; addi s1, s1, 1",
        "la s0, _start|li t0, 0x800000; sub s1, sp, t0; srli s1, s1, 12; slli s1, s1, 12",
        "mv s0, sp|li a0, 0; li a7, 214; ecall; mv s1, a0",
        "li a0, 0; li a7, 214; ecall; mv s0, a0; li t0, 0x3000; add a0, s0, t0; ecall|mv s1, a0"
      })
  void unmappedMemoryNextToTheProgramCannotBeRead(String good, String bad) throws IOException {
    String loop =
        "\n"
            + "li s2, 300000\n"
            + "1: lw a0, 0(s0); addi s2, s2, -1; bnez s2, 1b\n"
            + "li s2, 2; mv s0, s1; j 1b\n";
    Cli run =
        Cli.run(
            "run", "--isa", "rv32im", build(good + "\n" + bad + loop), "--max-steps", "2000000");
    assertTrue(run.status() == 1 && run.err().contains("is not mapped"), run::toString);
  }

  @Test
  void translatedCodeFollowsAGrowingHeap() throws IOException {
    Path program =
        build(
            """
            li a0, 0; li a7, 214; ecall
            mv s0, a0; li s1, 3000
            1: li t0, 4096; add a0, s0, t0; ecall
            2: sw s0, 0(s0); lw t0, 0(s0); bne t0, s0, 3f
            addi s0, s0, 64; bne s0, a0, 2b
            addi s1, s1, -1; bnez s1, 1b
            3: mv a0, s1
            """);
    assertEquals(new Cli(0, "", ""), Cli.run("run", "--isa", "rv32im", program));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "la s0, file|false",
        "addi s0, sp, -16|false",
        "li a2, 3; call map|false",
        "li a2, 7; call map|true"
      })
  void onlyExecutableMemoryRuns(String place, boolean runs) throws IOException {
    Path program =
        build(
            """
            j 1f
            map: li a0, 0; li a1, 4096; li a3, 0x22; li a4, -1; li a7, 222; ecall; mv s0, a0; ret
            1: %s
            li t0, 0x8067; sw t0, 0(s0); jalr s0; li a0, 0
            """
                .formatted(place));
    Cli run = Cli.run("run", "--isa", "rv32im", program);
    assertEquals(runs ? 0 : 1, run.status(), run::toString);
    assertEquals(!runs, run.err().contains("not executable"), run::toString);
  }

  @Test
  void aProgramCanAskForAnExecutableStack() throws IOException {
    Files.writeString(
        folder.resolve("stack.s"),
        ".globl _start\n"
            + "_start: li t0, 0x8067; sw t0, -16(sp); jalr -16(sp); li a0, 5; li a7, 93; ecall\n");
    Tools.output(folder, "riscv64-unknown-elf-as", "-march=rv64i", "stack.s", "-o", "stack.o");
    Tools.output(folder, "riscv64-unknown-elf-ld", "-z", "execstack", "stack.o", "-o", "stack");
    assertEquals(new Cli(5, "", ""), Cli.run("run", "--isa", "rv64im", folder.resolve("stack")));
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
