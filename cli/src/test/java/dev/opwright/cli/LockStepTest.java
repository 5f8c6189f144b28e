package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
          next=4      | NEXT=0X4            | 0 | 7 steps agree
          next=4      | next=5 next=4       | 1 | a step has one `next`
          end 7       | END 7               | 0 | 7 steps agree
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0101040203     | 0 a=1;end 1                   | expected 1 more steps, from 0x1 to the loop at 0x2
          0101040203     | 0 a=1;end 1 stopped           | 1 steps agree
          0101040203     | 0 a=1;1 a=2;end 2             | 2 steps agree
          0101040203     | 0 a=1;1 a=2;2;end 3           | 3 steps agree
          0101040003     | 0 a=1;end 1                   | 1 steps agree
          01010103050400 | 0 a=1;end 1                   | 1 steps agree
          06f001040303   | 0 mem[f0]=0;end 1             | 1 steps agree
          06060104030300 | 0 mem[6]=0;end 1              | the core stops after step 1
          0203           | 0;interrupt irq;end 2         | holds it off
          040003         | 0;interrupt irq;end 2         | holds it off
          0203           | 0;1;interrupt irq;end 3       | 3 steps agree
          """)
  void aCoreMustFinishAndHoldInterrupts(String code, String steps, String said) throws IOException {
    Path program = Files.write(folder.resolve("p.bin"), HexFormat.of().parseHex(code));
    String trace = "trace a\n" + steps.replace(';', '\n');
    Cli run =
        Cli.runWithInput(
            trace, "compare", "--isa", CASES.resolve("slots.isa"), "--raw", program, "-");
    assertTrue(run.out().contains(said), run::toString);
    assertEquals(said.endsWith("agree") ? 0 : 1, run.status());
  }

  @ParameterizedTest
  @CsvSource({"0x200, 0", "0x8000, 0x8000"})
  void aProgramStartsWhereTheResetJumps(String reset, String origin) throws IOException {
    String text = Files.readString(TINY.resolve("tiny16.isa")) + "on reset { pc = " + reset + " }";
    Path isa = Files.writeString(folder.resolve("reset.isa"), text);
    Path program = folder.resolve("p.bin");
    Path trace = folder.resolve("t");
    Cli made = Cli.run("random", "--isa", isa, "--length", 20, "--no-signature", "-o", program);
    assertEquals(0, made.status(), made::toString);
    Cli.run(
        "run",
        "--isa",
        isa,
        program,
        "--origin",
        origin,
        "--max-steps",
        9,
        "--trace",
        "core",
        "--trace-file",
        trace);
    assertTrue(Files.readString(trace).endsWith("end 9 stopped\n"));
    assertEquals(
        new Cli(0, "9 steps agree\n", ""), Cli.run("compare", "--isa", isa, program, trace));
    Cli outside = Cli.run("random", "--isa", isa, "--origin", "0x1000", "-o", program);
    assertTrue(outside.err().contains("its reset jumps to " + reset), outside::toString);
  }

  @Test
  void aCutTraceNeverPasses() throws IOException {
    String whole = Files.readString(CASES.resolve("board.trace")).strip();
    for (int length = whole.length() - 1; length >= 0; length -= 7) {
      assertEquals(1, compare(whole.substring(0, length)).status(), "cut at " + length);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a=77       | a=78              | 9 steps agree
          mem[f0]?20 | ''                | 9 steps agree
          07         | 07 line?1 next=a  | 9 steps agree
          a=77       | cycle_count?77 a=77 | 9 steps agree
          a=77       | cycle_count?76 a=77 | a: expected 0x76, actual 0x77
          b=1        | b=2               | b: expected 0x1, actual 0x2
          f0]?20     | f0]?22            | a: expected 0x23, actual 0x21
          f1]?41     | f1]?40            | a: expected 0x41, actual 0x42
          07         | 07 line?0         | address: expected 0x9, actual 0xa
          07         | 07 next=9         | address: expected 0x9, actual 0xa
          0a mem     | 0b mem            | address: expected 0x9, actual 0xb
          a=9a       | a=9b              | a: expected 0x9a, actual 0x9b
          b=5        | b=4               | b: expected 0x5, actual 0x6
          07         | 07 a?1            | `a` is no cycle counter
          07         | 07 line?2         | `line` cannot be given the value 0x2
          """)
  void whatIsOutsideComesFromTheCore(String from, String to, String said) throws IOException {
    Path program =
        Files.write(
            folder.resolve("p.bin"), HexFormat.of().parseHex("0001f002f101f1030a0004800180018000"));
    String trace = Files.readString(CASES.resolve("timer.trace")).replace(from, to);
    Cli run =
        Cli.runWithInput(
            trace, "compare", "--isa", CASES.resolve("timer.isa"), "--raw", program, "-");
    assertTrue((run.out() + run.err()).contains(said), run::toString);
    assertEquals(said.endsWith("agree") ? 0 : 1, run.status());
  }

  @Test
  @Timeout(60)
  void aDifferenceIsReportedWhileThePipeIsStillOpen() throws IOException {
    Tools.output(folder, "mkfifo", "pipe");
    Path pipe = folder.resolve("pipe");
    CompletableFuture<Cli> run =
        CompletableFuture.supplyAsync(
            () ->
                Cli.run(
                    "compare",
                    "--isa",
                    CASES.resolve("board.isa"),
                    CASES.resolve("board.hex"),
                    pipe));
    try (Writer out = Files.newBufferedWriter(pipe)) {
      out.write("trace r\n00 r0=1\n");
      out.flush();
      assertTrue(run.join().out().contains("step 1 differs"), run.join()::toString);
    }
  }

  /** Between them they have system calls, a host's own code, prefixes, delay slots and timers. */
  @ParameterizedTest
  @CsvSource({
    "rv32im, assembly/hello.s, elf, linux",
    "z80, assembly/hello.asm, hex, cpm",
    "avr, assembly/hello-avr.s, elf, bare",
    "armv6m, assembly/hello-thumb.s, elf, bare",
    "../examples/processors/mips.isa, processors/mips.s, hex, linux",
    "armv6m, ../cli/src/test/cases/lockstep/systick.s, elf, bare",
    "rv32i_zicsr, ../cli/src/test/cases/lockstep/clint.s, elf, bare",
    "../examples/simd.isa, simd.s, elf, linux"
  })
  void theEmulatorsOwnTraceAgrees(String isa, String source, String ending, String host)
      throws IOException {
    Path program = folder.resolve("p." + ending);
    Path trace = folder.resolve("t");
    Cli built = Cli.run("asm", "--isa", isa, "../examples/" + source, "-o", program);
    assertEquals(0, built.status(), built::toString);
    Cli ran =
        Cli.run(
            "run",
            "--isa",
            isa,
            "--host",
            host,
            "--max-cycles",
            100000,
            program,
            "--trace",
            "core",
            "--trace-file",
            trace);
    assertEquals("", ran.err());
    Cli run = Cli.run("compare", "--isa", isa, program, trace);
    assertEquals(0, run.status(), run::toString);
  }

  @Test
  void theExampleCoreAgreesAndItsFaultIsFound() throws IOException {
    Object isa = TINY.resolve("tiny16.isa");
    Cli made = Cli.run("random", "--isa", isa, "--seed", 1, "-o", folder.resolve("p.bin"));
    assertEquals(0, Cli.run("gen", "verilog", "--isa", isa, "-o", folder).status());
    int steps = Integer.parseInt(made.out().split(" ")[0]);
    assertEquals(new Cli(0, steps + 1 + " steps agree\n", ""), simulate("-DRIGHT"));
    Cli found = simulate("-DNO_FORWARDING");
    assertTrue(found.out().contains(" differs\n"), found::toString);
  }

  /** The command stands for a core that fails on any image of over so many bytes. */
  @ParameterizedTest
  @CsvSource({
    "8, 0, ends in the loop",
    "99999, 1, ends with status 0 on the whole program",
    "0, 1, fails even on a program that only ends"
  })
  void aCommandShrinksAProgram(int most, int status, String said) {
    Path program = folder.resolve("p.bin");
    Cli run =
        Cli.run(
            "random",
            "--isa",
            TINY.resolve("tiny16.isa"),
            "--length",
            20,
            "--no-signature",
            "-o",
            program,
            "--shrink",
            "--",
            "sh",
            "-c",
            "[ -n $OPWRIGHT_PASS -a $(wc -c < \"$0\") -le $1 ]",
            program,
            most);
    assertEquals(status, run.status(), run::toString);
    assertTrue((run.out() + run.err()).contains(said), run::toString);
    assertTrue(status != 0 || run.out().lines().count() < 6, run::toString);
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
