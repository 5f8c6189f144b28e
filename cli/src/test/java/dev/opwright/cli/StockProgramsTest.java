package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Debian's RISC-V compilers build runs as it is, with no description named. */
class StockProgramsTest {
  private static final Path CASES = Path.of("src/test/cases/linux");
  private static final String SYSROOT = "/usr/riscv64-linux-gnu";

  @TempDir Path folder;

  private Path build(String line) {
    Path program = folder.resolve("program");
    Tools.output(
        CASES, Stream.concat(Stream.of(line.split(" ")), Stream.of("-o", program)).toArray());
    return program;
  }

  private Path empty(String name) throws IOException {
    return Files.createDirectory(folder.resolve(name));
  }

  @ParameterizedTest
  @CsvSource({"32, ilp32d", "64, lp64d"})
  void floatInstructionsAgreeWithQemu(int bits, String abi) {
    int seeds = Integer.getInteger("seeds", 1);
    for (int seed = 1; seed <= seeds; seed++) {
      Path program =
          build(
              "riscv64-unknown-elf-gcc -march=rv%sgc -mabi=%s -Wall -Wextra -Werror -nostdlib -Wl,--no-relax -DSEED=%s -DROUNDS=%s floats.c -lgcc"
                  .formatted(bits, abi, 100 * seed + bits, seeds == 1 ? 70 : 5000));
      List<String> expected = Tools.output(folder, "qemu-riscv" + bits, program).lines().toList();
      List<String> actual = Cli.run("run", program).out().lines().toList();
      assertEquals(expected.size(), actual.size());
      for (int line = 0; line < expected.size(); line++) {
        assertEquals(expected.get(line), actual.get(line), "seed " + seed);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"-static", "-pie"})
  void glibcProgramsEndAsUnderQemu(String linking) throws IOException {
    Path program = build("riscv64-linux-gnu-gcc -Wall -Wextra -Werror glibc.c -lm " + linking);
    Tools.Result expected = Tools.run(empty("theirs"), "qemu-riscv64", "-L", SYSROOT, program);
    assertEquals(7, expected.status(), expected::toString);
    assertEquals(new Cli(7, expected.out(), ""), Cli.run("run", program, "--dir", empty("ours")));
    if (linking.equals("-static")) {
      assertEquals(134, Cli.run("run", program, "--", "abort").status());
      String lacking = Cli.run("run", "--isa", "rv64imc", program).err();
      assertTrue(lacking.contains("needs the extensions `a`, `f`, `d`"), lacking);
    }
  }

  @Test
  void theSysrootCanOnlyBeReadAndCannotBeLeft() throws IOException {
    Path root = empty("root");
    Files.writeString(folder.resolve("outside"), "");
    Files.writeString(root.resolve("inside"), "");
    Files.createSymbolicLink(root.resolve("absolute"), Path.of("/inside"));
    Files.createSymbolicLink(root.resolve("leaves"), folder.resolve("outside"));
    Path program = build("riscv64-linux-gnu-gcc -Wall -Wextra -Werror -static sysroot.c");
    assertEquals(
        new Cli(0, "", ""), Cli.run("run", program, "--sysroot", root, "--dir", empty("own")));
    assertFalse(Files.exists(root.resolve("new")));
  }

  @Test
  void picolibcUsesSemihosting() throws IOException {
    Path program =
        build(
            "riscv64-unknown-elf-gcc --specs=picolibc.specs --oslib=semihost --crt0=semihost"
                + " -march=rv32imac -mabi=ilp32 semihosted.c");
    assertEquals(
        new Cli(5, "Hello, world\nwritten\n", ""),
        Cli.run("run", program, "--dir", empty("files"), "--", "world"));
  }
}
