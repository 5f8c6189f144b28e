package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.opwright.testsupport.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
  private static final Path EXAMPLES = Tools.checkout().resolve("examples");
  private static final String EXIT = "li a7, 93\necall\n";

  /** Copies the file that its argument names to the output, or exits with the error's number. */
  private static final String CAT =
      """
      _start: li a0, -100
        lw a1, 8(sp)
        li a2, 0
        li a7, 56
        ecall
        bltz a0, 1f
        addi a1, sp, -64
        li a2, 64
        li a7, 63
        ecall
        mv a2, a0
        li a0, 1
        li a7, 64
        ecall
        li a0, 0
      1: neg a0, a0
      """
          + EXIT;

  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void theExamplesRun() {
    assertEquals(
        new Cli(0, "1028 primes, CRC 33572\n", ""),
        Cli.run("run", "--isa", "z80", EXAMPLES.resolve("emulator/sieve.asm"), "-D", "ROUNDS=20"));
    assertEquals(
        new Cli(168, "", ""),
        Cli.run("run", "--isa", "rv64imc", EXAMPLES.resolve("emulator/sieve.s"), "--interpret"));
    for (String isa : List.of("rv32i_zicsr", "rv32imc_zicsr", "rv64imc_zicsr")) {
      assertEquals(
          new Cli(0, "lchhh\n", ""),
          Cli.run(
              "run",
              "--isa",
              isa,
              "--host",
              "bare",
              EXAMPLES.resolve("emulator/firmware.s"),
              "--max-steps",
              1000));
    }
  }

  @Test
  void theExampleComputerRuns() {
    String java =
        System.getProperty("java.home") + File.separator + "bin" + File.separator + "java";
    String shown =
        Tools.output(
            folder,
            java,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            EXAMPLES.resolve("emulator/Computer.java"));
    assertTrue(
        shown.startsWith("|O       |\n|Op      |\n") && shown.endsWith("|Opwright|\nhl = 4008\n"),
        shown);
  }

  @Test
  void aTwoLineExtensionRuns() throws IOException {
    Path source = file("mac.s", "li a0, 2\nli a1, 5\nli a2, 8\nmac a0, a1, a2\n" + EXIT);
    assertEquals(42, Cli.run("run", "--isa", EXAMPLES.resolve("mac.isa"), source).status());
  }

  @ParameterizedTest
  @CsvSource({"rv32im, 0x10000", "rv32im, 0x80000000", "rv64imc, 0x10000", "rv64imc, 0x240000000"})
  void cProgramsDoWhatTheyDoUnderQemu(String isa, String address) {
    Tools.require("riscv64-unknown-elf-gcc");
    Tools.requireFile(Path.of("/usr/lib/picolibc/riscv64-unknown-elf"));
    Path program = folder.resolve("workload");
    Tools.output(
        folder,
        Tools.checkout().resolve("benchmarks/emulator/build-workload"),
        isa,
        program,
        "-Wl,-Ttext-segment=" + address);
    Tools.Result expected = Tools.run(folder, "qemu-riscv" + isa.substring(2, 4), program, 20);
    assertTrue(expected.out().startsWith("20 rounds: "), expected::toString);
    assertEquals(
        new Cli(expected.status(), expected.out(), ""),
        Cli.run("run", "--isa", isa, program, "--", 20));
  }

  @Test
  void aGuestReachesOnlyTheGrantedFolder() throws IOException {
    Path cat = file("cat.s", CAT);
    Path secret = file("secret", "no");
    Path granted = Files.createDirectory(folder.resolve("granted"));
    Files.writeString(granted.resolve("é"), "yes");
    Files.createSymbolicLink(granted.resolve("link"), secret);
    Files.createSymbolicLink(granted.resolve("up"), folder);
    assertEquals(
        new Cli(0, "yes", ""), Cli.run("run", "--isa", "rv32i", cat, "--dir", granted, "--", "é"));
    assertEquals(
        2, Cli.run("run", "--isa", "rv32i", cat, "--dir", granted, "--", "absent").status());
    Files.createSymbolicLink(granted.resolve("broken"), folder.resolve("absent"));
    assertEquals(20, Cli.run("run", "--isa", "rv32i", cat, "--dir", granted, "--", "é/x").status());
    for (Object name :
        List.of(
            "../secret",
            secret,
            "link",
            "up/secret",
            "../absent/x",
            "up/absent/x",
            "../secret/x/y",
            "broken")) {
      assertEquals(
          new Cli(13, "", ""), Cli.run("run", "--isa", "rv32i", cat, "--dir", granted, "--", name));
    }
    assertEquals(13, Cli.run("run", "--isa", "rv32i", cat, "--", granted.resolve("é")).status());
  }

  @Test
  void aCallWithABadPointerFails() throws IOException {
    Path source =
        file("bad.s", "li a0, 1\nli a1, 16\nli a2, -1\nli a7, 64\necall\nneg a0, a0\n" + EXIT);
    assertEquals(new Cli(14, "", ""), Cli.run("run", "--isa", "rv64im", source));
  }

  @Test
  void aFaultNamesTheAddressTheInstructionTheSymbolAndTheRegisters() throws IOException {
    Path source = file("null.s", "_start: li s1, 77\nlw a0, 8(zero)\n");
    Cli run = Cli.run("run", "--isa", "rv32i", source);
    assertEquals(1, run.status());
    assertTrue(
        run.err()
            .startsWith(
                "error[E3101]: cannot read mem[0x8], which is not mapped, at 0x10004 <_start+0x4> ("
                    + source
                    + ":2): lw a0, 8(zero)\n"),
        run.err());
    assertTrue(run.err().contains(" s1=0x4d"), run.err());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "auipc a0, 0; sw a0, 0(a0)|which is not writable",
        "1: addi sp, sp, -64; sw a0, 0(sp); j 1b|which is not mapped",
        "jr zero|cannot fetch code",
        ".word 0xFFFFFFFF|illegal instruction (ff ff ff ff)",
        ".word 0x02B50533|help: with --isa rv32im it is `mul a0, a0, a1`",
        "ebreak|nothing takes the trap `breakpoint`",
        "1: j 1b|stopped after 1000000 steps"
      })
  void aGuestThatGoesWrongIsAFinding(String text, String expected) throws IOException {
    Cli run =
        Cli.run(
            "run",
            "--isa",
            "rv32i",
            file("wrong.s", text.replace("; ", "\n")),
            "--max-steps",
            1_000_000);
    assertEquals(1, run.status());
    assertTrue(run.err().contains(expected), run.err());
  }

  @Test
  void cpmReadsALineAndHasTheCommandTail() throws IOException {
    Path source =
        file(
            "echo.asm",
            """
              ld de, line
              ld c, 10
              call 5
              ld de, line + 2
              ld c, 9
              call 5
              ld de, 0x81
              ld c, 9
              jp 5
            line: db 9, 0, "$$$$$$$$$$"
            """);
    assertEquals(
        new Cli(0, "typed A.TXT ", ""),
        Cli.runWithInput(
            "typed\r\nmore", "run", "--isa", "z80", "--host", "cpm", source, "--", "a.txt", "$"));
  }

  @Test
  void aBareBoardHasRomRamAConsoleAndATimer() throws IOException {
    Path source =
        file(
            "board.asm",
            """
              ld sp, 0x8100
              ld (letter), a
              ld b, 3
              im 1
            sleep: ei
              halt
              djnz sleep
            done: ld a, 7
              out (2), a
            letter: db "t"
              org 0x38
              ld a, (letter)
              out (1), a
              ret
            """);
    List<Object> board =
        List.of(
            "run",
            "--isa",
            "z80",
            source,
            "--rom",
            "0-0xFF",
            "--console",
            "io:1",
            "--stop",
            "io:2",
            "--timer",
            "irq:1000");
    Function<String, Cli> with =
        more -> Cli.run(Stream.concat(board.stream(), Stream.of(more.split(" "))).toArray());
    assertEquals(new Cli(7, "ttt", ""), with.apply("--ram 0x8000+256"));
    assertEquals(new Cli(0, "ttt", ""), with.apply("--until done"));
    assertEquals("tt", with.apply("--max-cycles 2500").out());
    assertTrue(
        with.apply("--ram 0x9000+256")
            .err()
            .contains("cannot write mem[0x80ff], which is not mapped"));
    assertTrue(with.apply("--timer int:5").err().contains("z80 has no input line `int`"));
    assertTrue(with.apply("--ram 0x8000-0x10000").err().contains("is not within mem"));
    assertEquals(2, with.apply("--ram 0x8000").status());
    assertEquals(new Cli(7, "ttt", ""), with.apply("--ram 0x8000+32K"));
    assertTrue(with.apply("--ram 0x8000+1M").err().contains("0x8000 to 0x107fff is not within"));
    for (String option : List.of("--entry 0x10000", "--until -1")) {
      assertTrue(with.apply(option).err().contains("does not fit in the 16 bits"), option);
    }
  }

  @Test
  void aTimerKeepsAWaitGoingOnlyIfItsLineCanEndIt() throws IOException {
    Path source = file("off.asm", " di\n halt\n org 0x66\n ld a, 9\n out (2), a\n");
    Function<String, Cli> with =
        timer ->
            Cli.run(
                "run",
                "--isa",
                "z80",
                source,
                "--stop",
                "io:2",
                "--timer",
                timer,
                "--max-steps",
                1000);
    assertEquals(new Cli(0, "", ""), with.apply("irq:100"));
    assertEquals(new Cli(0, "", ""), with.apply("irq:100:30"));
    assertEquals(new Cli(9, "", ""), with.apply("nmi:100"));
  }

  @Test
  void aTimersLineOutlastsAnotherInterrupt() throws IOException {
    // irq rises at 1000 while disabled, nmi is taken at 1100, and ei comes before 2000.
    Path source =
        file(
            "both.asm",
            " im 1\n ld b, 100\n djnz $\n ei\n nop\n xor a\n out (2), a\n"
                + " org 0x38\n ld a, 5\n out (2), a\n org 0x66\n retn\n");
    assertEquals(
        new Cli(5, "", ""),
        Cli.run(
            "run",
            "--isa",
            "z80",
            source,
            "--stop",
            "io:2",
            "--timer",
            "irq:1000",
            "--timer",
            "nmi:1100"));
  }

  @Test
  void aSignalEndsTheRunWithItsReports() throws Exception {
    Path source = file("spin.asm", " ld a, 10\n out (1), a\nspin: jr spin\n");
    Path report = folder.resolve("report");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                "--isa",
                "z80",
                source.toString(),
                "--console",
                "io:1",
                "--profile")
            .redirectError(report.toFile())
            .start();
    try {
      assumeTrue(process.supportsNormalTermination());
      assertEquals('\n', process.getInputStream().read());
      process.toHandle().destroy();
      process.waitFor();
    } finally {
      process.destroyForcibly();
    }
    String text = Files.readString(report);
    assertTrue(
        text.startsWith("interrupted at 0x4 <spin> (" + source + ":3)\n  pc=0x4  a=0xa"), text);
    assertTrue(text.contains("  jr\n"), text);
  }

  @Test
  void aUsersProcessorRunsOnItsOwnHosts() throws IOException {
    Path cases = Tools.checkout().resolve("tools/emulator/src/test/cases");
    Path words = file("twelve.asm", " org 4\n li 72\n out 1\n li 3\n out 2\n");
    assertEquals(new Cli(3, "H", ""), Cli.run("run", "--isa", cases.resolve("twelve.isa"), words));
    Path echo =
        file(
            "delayed.asm",
            " addi r1, r0, 4\n"
                + " addi r2, r0, 1\n"
                + " lw r3, 8(r6)\n"
                + " addi r4, r0, 2\n"
                + " sys\n"
                + " addi r1, r0, 1\n"
                + " sys\n");
    assertEquals(
        new Cli(2, "hi", ""),
        Cli.run("run", "--isa", cases.resolve("delayed.isa"), echo, "--", "hi"));
  }

  @Test
  void verifyRefusesOptionsThatWouldDoNothing() {
    Cli run = Cli.run("verify", "--isa", "z80", "--seed", 1);
    assertEquals(2, run.status());
    assertTrue(run.err().contains("--count and --seed need --write"), run.err());
  }

  @Test
  void noOutputReplacesAFileThatWasRead() throws IOException {
    Path included = file("body.asm", " halt\n");
    Path source = file("main.asm", " include \"body.asm\"\n");
    Path image = file("main.bin", "v");
    Path isa = file("own.isa", "isa own extends z80\n");
    Map.of(
            source, Cli.run("run", "--isa", "z80", source, "--trace-file", source),
            included, Cli.run("run", "--isa", "z80", source, "--trace-file", included),
            image, Cli.run("run", "--isa", "z80", image, "--trace-file", image),
            isa, Cli.run("verify", "--isa", isa, "--write", isa))
        .forEach(
            (file, run) ->
                assertTrue(
                    run.status() == 2 && run.err().contains("would replace the source " + file),
                    run::toString));
    assertEquals(" halt\n", Files.readString(included));
  }

  @Test
  void cpmTakesEachKindOfLineEndAsOneReturn() throws IOException {
    Path source =
        file(
            "keys.asm",
            " org 0x100\n"
                + "key: ld c, 1\n"
                + " call 5\n"
                + " cp 26\n"
                + " ret z\n"
                + " ld e, a\n"
                + " ld c, 2\n"
                + " call 5\n"
                + " jr key\n");
    assertEquals(
        new Cli(0, "a\rb\r\rc\r", ""),
        Cli.runWithInput("a\r\nb\n\nc\r", "run", "--isa", "z80", source));
  }

  @Test
  void tracesShowEachWrite() throws IOException {
    Path source = file("store.s", "_start: li a0, -1\nsb a0, 0(sp)\n" + EXIT);
    assertEquals(
        "0x10000 <_start> 1305f0ff addi a0, zero, -1 a0=0xffffffffffffffff (" + source + ":1)",
        Cli.run("run", "--isa", "rv64im", "--trace", source)
            .err()
            .lines()
            .findFirst()
            .orElseThrow()
            .replaceAll(" +", " "));
    Path trace = folder.resolve("trace");
    assertEquals(
        new Cli(255, "", ""),
        Cli.run("run", "--isa", "rv64im", "--trace", "json", "--trace-file", trace, source));
    List<String> lines = Files.readAllLines(trace);
    assertEquals(4, lines.size());
    assertEquals(
        "{\"address\":65536,\"bytes\":\"1305f0ff\",\"text\":\"addi a0, zero,"
            + " -1\",\"cycles\":1,\"writes\":[{\"register\":\"a0\",\"value\":18446744073709551615}],\"loads\":[],\"next\":65540,\"file\":\""
            + source
            + "\",\"line\":1}",
        lines.getFirst());
    assertTrue(
        lines
            .get(1)
            .matches(".*\\[\\{\"memory\":\"mem\",\"address\":\\d+,\"cells\":1,\"value\":255}],.*"),
        lines.get(1));
  }

  @Test
  void aHostsCallAndATurnOfWaitingAreStepsOfTheirOwn() throws IOException {
    Path call = file("call.asm", " org 0x100\n ld c, 12\n call 5\n ret\n");
    String trace = Cli.run("run", "--isa", "z80", call, "--trace").err().replaceAll(" +", " ");
    assertTrue(
        trace.endsWith(
            "0x5 host a=0x22 h=0x0 l=0x22 b=0x0 mem[0xfe02]?0x105 sp=0xfe04 next=0x105\n"
                + "0x105 c9 ret r=0x3 mem[0xfe04]?0x0 sp=0xfe06 next=0x0 ("
                + call
                + ":4)\n"),
        trace);
    Path sleep = file("sleep.asm", " im 1\n ei\n halt\n org 0x38\n halt\n");
    String profile = Cli.run("run", "--isa", "z80", sleep, "--timer", "irq:96", "--profile").err();
    assertTrue(profile.matches("(?s).* 80 +20  \\(wait\\).*"), profile);
  }

  @Test
  void theProfileAddsUpCyclesBySymbol() throws IOException {
    Path source = file("loop.asm", "start: ld b, 3\nagain: djnz again\n halt\n");
    String report =
        Cli.run("run", "--isa", "z80", source, "--profile", "--stats").err().replaceAll(" +", " ");
    for (String line :
        List.of(
            "5 steps\n45 cycles\n",
            " 84.4% 38 4 again\n 15.6% 7 1 start\n",
            " 60.0% 34 3 djnz\n")) {
      assertTrue(report.contains(line), report);
    }
  }

  @Test
  void thousandsOfSmallFunctionsAreTranslatedTogether() throws IOException {
    var source =
        new StringBuilder(
            """
            .globl _start
            _start: li s0, 1000
            round: la s1, table
            la s2, end
            next: lw t0, 0(s1)
            jalr t0
            addi s1, s1, 4
            bne s1, s2, next
            addi s0, s0, -1
            bnez s0, round
            li a7, 93
            ecall
            """);
    var table = new StringBuilder("table:\n");
    int value = 0;
    for (int n = 0; n < 2000; n++) {
      source.append(
          "f%d: andi t1, a0, 2\nbeqz t1, 1f\nxori a0, a0, %d\n1: addi a0, a0, %d\nret\n"
              .formatted(n, n % 199, n % 97));
      table.append(".word f").append(n * 7 % 2000).append('\n');
    }
    for (int call = 0; call < 1000 * 2000; call++) {
      int n = call % 2000 * 7 % 2000;
      value = ((value & 2) == 0 ? value : value ^ n % 199) + n % 97;
    }
    Path file = file("many.s", source + ".balign 4\n" + table + "end:\n");
    var result = Cli.run("run", "--isa", "rv32im", "--stats", file.toString());
    assertEquals(value & 0xFF, result.status());
    assertTrue(
        result.err().matches("(?s).*\n[6-9]\\d\\.\\d% of the steps in \\d{1,3} translated.*"),
        result.err());
  }
}
