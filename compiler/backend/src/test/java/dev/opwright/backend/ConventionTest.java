package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.il.Runs;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On RISC-V, compiled code and gcc's call each other, and GNU as reads the assembly. */
class ConventionTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"rv32im, ilp32", "rv64imc, lp64"})
  void linksWithCodeFromGcc(String isa, String abi) throws IOException {
    Board board = Board.named(isa);
    int bits = board.backend().pointerBits();
    Path cases = Path.of("src/test/cases/convention").toAbsolutePath();
    String text =
        "# pointer-bits: "
            + bits
            + "\n"
            + Files.readString(cases.resolve("ours.ssa")).replace("PTR", bits == 64 ? "l" : "w");
    Files.writeString(
        folder.resolve("ours.s"), board.backend().assembly(Runs.parse("ours", text), true, true));
    Tools.output(
        folder,
        "riscv64-unknown-elf-gcc",
        "-march=" + isa,
        "-mabi=" + abi,
        "-O2",
        "-nostdlib",
        "-ffreestanding",
        "-Wl,--no-relax,--no-warn-rwx-segments",
        cases.resolve("theirs.c"),
        "ours.s",
        "-o",
        "program");
    assertEquals(
        0,
        Tools.run(folder, "qemu-riscv" + bits, "program").status(),
        "the number of the check that failed");
  }
}
