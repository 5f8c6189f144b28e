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
        "222|0 4096 3 2|`mmap` of a file",
        "222|0 4096 3 0x122|the flag 0x100 of `mmap`",
        "222|0x10000 4096 3 0x32|`mmap` with MAP_FIXED outside the earlier mappings",
        "215|0x10000 4096|`munmap` of memory that `mmap` did not give",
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
