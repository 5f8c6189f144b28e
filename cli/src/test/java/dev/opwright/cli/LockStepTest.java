package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.emulator.Machine;
import dev.opwright.readers.Descriptions;
import dev.opwright.testing.programs.ProgramMaker;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LockStepTest {
  private static final Path CASES = Path.of("src/test/cases/lockstep");
  private static final Path TINY = Path.of("../examples/tiny16").toAbsolutePath();

  @TempDir Path folder;

  private Cli compare(String trace) throws IOException {
    Path file = Files.writeString(folder.resolve("t"), trace);
    Path isa = CASES.resolve("board.isa");
    return Cli.run(
        "compare", "--isa", isa, CASES.resolve("board.hex"), file, "--device", "0xf0..0xff");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          r1=5a       | R1=0x5A             | 0 | 7 steps agree
          r1=5a       | r1=5b               | 1 | r1: expected 0x5a, actual 0x5b
          r1=5a       | ''                  | 1 | r1: expected 0x5a, actual 0x0
          next=4      | r1=1                | 1 | r1: expected 0x0, actual 0x1
          next=4      | next=5              | 1 | next address: expected 0x4, actual 0x5
          mem[80]=5a  | mem[81]=5a          | 1 | store to mem[0x81]: expected none
          mem[80]=5a  | ''                  | 1 | store to mem[0x80]: expected 0x5a, actual none
          r1=5a       | r1=5a mem[80]?0     | 1 | load from mem[0x80]: expected 0x5a, actual 0x0
          mem[f0]?5a  | ''                  | 1 | expected a load from this device
          06 r1       | 07 r1               | 1 | address: expected 0x6, actual 0x7
          06 r1=5a    | interrupt irq saved=6 | 1 | the registers do not allow it
          r1=5a       | r1=xx               | 1 | t:6: `xx` is not a hexadecimal number
          r1=5a       | enabled=1           | 1 | not among the registers of the first line
          mem[80]=5a  | mem[80]=15a         | 1 | out of range
          end 7       | end 8               | 1 | expected `end 7`
          """)
  void aChangedTraceIsJudged(String from, String to, int status, String said) throws IOException {
    Cli run = compare(Files.readString(CASES.resolve("board.trace")).replace(from, to));
    assertEquals(status, run.status(), run::toString);
    assertTrue((run.out() + run.err()).contains(said), run::toString);
  }

  @Test
  void aCutTraceNeverPasses() throws IOException {
    String whole = Files.readString(CASES.resolve("board.trace")).strip();
    for (int length = whole.length() - 1; length >= 0; length -= 7) {
      assertEquals(1, compare(whole.substring(0, length)).status(), "cut at " + length);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"rv32imc", "6502", "z80", "avr", "armv6m", "../examples/processors/mips.isa"})
  void aRandomProgramEndsWhereItSays(String isa) {
    var processor = Descriptions.load(isa);
    for (int seed = 0; seed < Integer.getInteger("seeds", 1); seed++) {
      var settings = new ProgramMaker.Settings(seed, 200, 0, 0x4000, Set.of());
      ProgramMaker.Program program = ProgramMaker.make(processor, settings);
      var machine = new Machine(processor);
      machine.reset();
      machine.memory().writeBytes(0, program.bytes());
      machine.jump(0);
      assertTrue(program.steps() >= 200, "seed " + seed + " ends after " + program.steps());
      machine.run(program.steps());
      assertEquals(program.end(), machine.pc(), "seed " + seed);
      machine.run(6);
      assertEquals(program.end(), machine.pc(), "seed " + seed);
    }
  }

  @Test
  void theExampleCoreAgreesAndItsFaultIsFoundAndCutDown() throws IOException {
    Path program = folder.resolve("p.bin");
    Object isa = TINY.resolve("tiny16.isa");
    assertEquals(0, Cli.run("random", "--isa", isa, "--seed", 1, "-o", program).status());
    Cli.run("random", "--isa", isa, "--seed", 1, "-o", folder.resolve("again.bin"));
    assertArrayEquals(Files.readAllBytes(program), Files.readAllBytes(folder.resolve("again.bin")));
    Cli.run("gen", "verilog", "--isa", isa, "-o", folder);
    assertEquals(new Cli(0, "501 steps agree\n", ""), simulate("-DRIGHT"));
    Cli found = simulate("-DNO_FORWARDING");
    assertTrue(found.out().contains("step 26 differs"), found::toString);
    Cli.run("random", "--isa", isa, "--seed", 1, "--length", 26, "-o", program);
    assertEquals(found, simulate("-DNO_FORWARDING"));
  }

  private Cli simulate(String define) {
    Tools.output(
        folder,
        "iverilog",
        "-g2012",
        define,
        "-o",
        "sim",
        TINY.resolve("core.v"),
        TINY.resolve("bench.v"),
        "tiny16_trace.v");
    Tools.output(folder, "vvp", "sim", "+program=p.bin", "+trace=t");
    return Cli.run(
        "compare",
        "--isa",
        TINY.resolve("tiny16.isa"),
        folder.resolve("p.bin"),
        folder.resolve("t"));
  }
}
