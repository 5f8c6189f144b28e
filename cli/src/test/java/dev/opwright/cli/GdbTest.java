package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class GdbTest {
  @TempDir Path folder;

  /** Runs a program under GDB, and gives what that printed and then the run's exit status. */
  private String session(String isa, Path program, String... commands) throws Exception {
    // Debian's gdb-multiarch leaves the AVR to a program of its own.
    String debugger = isa.equals("avr") ? "avr-gdb" : "gdb-multiarch";
    Tools.require(debugger);
    var messages = new PipedInputStream(1 << 16);
    var err = new PipedOutputStream(messages);
    List<String> arguments = List.of("run", "--isa", isa, "--gdb", "0", program.toString());
    var status =
        CompletableFuture.supplyAsync(
            () ->
                Main.run(
                    arguments,
                    InputStream.nullInputStream(),
                    OutputStream.nullOutputStream(),
                    err));
    String waiting =
        new BufferedReader(new InputStreamReader(messages, StandardCharsets.UTF_8)).readLine();
    var gdb =
        new ArrayList<Object>(
            List.of(
                debugger, "-nx", "-batch", "-ex", waiting.substring(waiting.indexOf("target"))));
    Stream.of(commands).forEach(command -> gdb.addAll(List.of("-ex", command)));
    gdb.add(program);
    Tools.Result result = Tools.run(folder, gdb.toArray());
    return result.out() + result.err() + "status " + status.get(1, TimeUnit.MINUTES);
  }

  private Path build(String isa, Path source, String format) {
    Path program = folder.resolve("program");
    assertEquals(
        new Cli(0, "", ""),
        Cli.run("asm", "--isa", isa, source, "--format", format, "-o", program));
    return program;
  }

  private static void assertShows(String session, String... parts) {
    int at = 0;
    for (String part : parts) {
      at = session.indexOf(part, at);
      assertTrue(at >= 0, () -> "no `" + part + "` in its place in:\n" + session);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rv32im", "rv64imc"})
  void breakpointsWatchpointsSteppingRegistersAndMemory(String isa) throws Exception {
    Path program = build(isa, Tools.checkout().resolve("examples/emulator/sieve.s"), "elf");
    String session =
        session(
            isa,
            program,
            "break *sieve",
            "continue",
            "p/d $s0",
            "stepi 4",
            "p $t1",
            "delete",
            "watch *((char *) &crossed + 9)",
            "continue",
            "p $t3",
            "delete",
            "rwatch *((char *) &crossed + 7)",
            "continue",
            "delete",
            "set var *((char *) &crossed + 997) = 1",
            "set $s0 = 1",
            "continue");
    assertShows(
        session,
        "Breakpoint 1, ",
        "$1 = 1000",
        "$2 = 2",
        "New value = 232",
        "Value = 0",
        "exited with code 0247",
        "status 167");
  }

  @Test
  void everyWatchedWriteStopsOnceAndIsCountedOnce() throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("watch.s"),
            "_start: la t0, v\n"
                + "li t1, 1\n"
                + "li t2, 2\n"
                + "sw t1, 0(t0)\n"
                + "sw t2, 0(t0)\n"
                + "last: sw zero, 0(t0)\n"
                + "rdinstret a0\n"
                + "rdcycle a1\n"
                + "add a0, a0, a1\n"
                + "li a7, 93\n"
                + "ecall\n"
                + ".data\n"
                + "v: .word 0");
    String isa = "rv32i_zicsr";
    assertShows(
        session(
            isa,
            build(isa, source, "elf"),
            "watch *(int *) &v",
            "continue",
            "continue",
            "continue",
            "continue"),
        "New value = 1",
        "New value = 2",
        "in last ()",
        "New value = 0",
        "status 15");
  }

  @Test
  void stepsThroughAssemblyByLine() throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("lines.s"),
            """
            .globl _start, twice
            _start: li a0, 0x12345
              call twice
              call twice
              li a7, 93
              ecall
            twice: add a0, a0, a0
              ret
            """);
    Path program = folder.resolve("lines.elf");
    assertEquals(
        new Cli(0, "", ""), Cli.run("asm", "--isa", "rv32imc", "-g", source, "-o", program));
    assertShows(
        session(
            "rv32imc",
            program,
            "step",
            "step",
            "bt",
            "step",
            "step",
            "next",
            "break lines.s:6",
            "continue",
            "continue"),
        "3\t  call twice",
        "7\ttwice: add",
        "#1 ",
        "lines.s:3",
        "8\t  ret",
        "4\t  call twice",
        "5\t  li a7",
        "Breakpoint 1, ",
        "6\t  ecall",
        "status 20");
  }

  @Test
  void stepsThroughModula2ByLine() throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("Lines.mod"),
            """
            MODULE Lines;
            FROM InOut IMPORT WriteInt;
            VAR total: INTEGER;
            PROCEDURE Add(n: INTEGER);
            BEGIN
              total := total + n;
              WriteInt(total, 1)
            END Add;
            BEGIN
              REPEAT
                Add(2)
              UNTIL total > 3;
              total := 0
            END Lines.
            """);
    Path program = folder.resolve("lines.elf");
    assertEquals(
        new Cli(0, "", ""),
        Cli.run("compile", "--isa", "rv32im", "-g", "--no-optimize", source, "-o", program));
    assertShows(
        session(
            "rv32im",
            program,
            "tbreak Lines.mod:11",
            "continue",
            "step",
            "bt",
            "step",
            "step",
            "step",
            "next",
            "next",
            "next",
            "continue"),
        "11\t    Add(2)",
        "6\t  total := total + n",
        "#1 ",
        "Lines.mod:11",
        "7\t  WriteInt",
        "8\tEND Add",
        "12\t  UNTIL",
        "11\t    Add(2)",
        "12\t  UNTIL",
        "13\t  total := 0",
        "status 0");
  }

  @ParameterizedTest
  @EnumSource
  void showsTheVariablesAndCallsOfGccsFirmware(SmallProcessor it) throws Exception {
    it.link(
        folder,
        "-O0 -g "
            + SmallProcessor.CASES.resolve("work.c")
            + " "
            + SmallProcessor.CASES.resolve(it + "-main.c"),
        "program");
    assertShows(
        session(
            it.toString(),
            folder.resolve("program"),
            "break choose if n == 4",
            "continue",
            "bt",
            "p points[0]",
            "p names[2]",
            "up",
            "p values[1]",
            "delete",
            "watch points[2].z",
            "continue",
            "delete",
            "set var values[5] = 9",
            "continue"),
        "#0  choose (n=4)",
        "in work ()",
        "in main ()",
        "z = 300000}",
        "\"twenty-one\"",
        "$3 = 42",
        "New value = ",
        "status 9");
  }

  @Test
  void aFaultIsASignal() throws Exception {
    Path source = Files.writeString(folder.resolve("null.s"), "_start: nop\nlw a0, 0(zero)");
    assertShows(
        session("rv32i", build("rv32i", source, "elf"), "continue", "p $pc", "x/x 0", "continue"),
        "SIGSEGV",
        "<_start+4>",
        "Cannot access memory",
        "status 1");
  }

  @Test
  void aProgramCanBeLoadedOverADevice() throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("report.s"),
            "_start: li a0, 7\nstop: sw a0, tohost, t0\n.data\ntohost: .word 0");
    String isa = "rv32i_zicsr";
    assertShows(
        session(
            isa,
            build(isa, source, "elf"),
            "load",
            "hbreak *stop",
            "continue",
            "p $mepc",
            "continue"),
        "Transfer rate",
        "in stop ()",
        "$1 = 0",
        "status 3");
  }

  @Test
  void aUsersProcessorCanFollowGdbsOwnLayout() throws Exception {
    Path examples = Tools.checkout().resolve("examples/processors");
    String isa = examples.resolve("mips.isa").toString();
    assertShows(
        session(
            isa,
            build(isa, examples.resolve("mips.s"), "elf"),
            "break *again",
            "continue",
            "continue",
            "p $s0",
            "stepi",
            "p/x $pc",
            "p $f0",
            "delete",
            "continue"),
        "$1 = 2",
        "$2 = 0x400008",
        "$3 = <unavailable>",
        "status 0");
  }

  @Test
  void theGuestGoesOnAfterADetach() throws Exception {
    Path source = Files.writeString(folder.resolve("exit.s"), "_start: li a0, 9\nli a7, 93\necall");
    assertShows(
        session("rv32i", build("rv32i", source, "elf"), "stepi 2", "info registers", "detach"),
        "a7 ",
        "0x5d",
        "pc ",
        "<_start+8>",
        "status 9");
  }
}
