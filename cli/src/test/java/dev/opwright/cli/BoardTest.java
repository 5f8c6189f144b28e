package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.emulator.hosts.Board;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.images.Cells;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The RISC-V board, beside QEMU's. */
class BoardTest {
  private static final Path CASES = Path.of("src/test/cases/board").toAbsolutePath();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "uart.s, 32, virt", "finisher.s, 64, virt", "clint.s, 32, virt", "clint.s, 64, virt",
    "traps.s, 32, virt", "traps.s, 64, virt", "htif.spike, 32, spike", "htif.spike, 64, spike"
  })
  void firmwareDoesWhatItDoesUnderQemu(String name, int bits, String board) {
    Path program = folder.resolve("firmware");
    Tools.output(
        CASES,
        "riscv64-unknown-elf-gcc",
        "-march=rv" + bits + "imc_zicsr",
        bits == 32 ? "-mabi=ilp32" : "-mabi=lp64",
        "-nostdlib",
        "-Wl,-N,--no-relax,-Ttext=0x80000000",
        "-x",
        "assembler",
        name,
        "-o",
        program);
    Tools.Result expected =
        Tools.run(
            folder,
            "qemu-system-riscv" + bits,
            "-M",
            board,
            "-display",
            "none",
            "-serial",
            "stdio",
            "-bios",
            program);
    assertFalse(expected.out().isEmpty(), expected::toString);
    Cli run =
        Cli.run(
            "run",
            "--isa",
            "rv" + bits + "imc_zicsr",
            "--host",
            "bare",
            "--max-steps",
            100_000,
            program);
    assertEquals(
        new Cli(expected.status(), expected.out(), name.equals("finisher.s") ? run.err() : ""),
        run);
  }

  @Test
  void theFinisherWarnsOnceOfAValueThatItPassesOver() throws IOException {
    Cli run =
        run(
            "rv32i_zicsr",
            "",
            "li t0, 0x100000; sw zero, 0(t0); sw zero, 0(t0); li t1, 7; sw t1, 0(t0)");
    assertEquals(
        new Cli(
            7,
            "",
            """
            warning[W3150]: the board's `stop` passes over the value 0x0, so the program runs on
              help: store 0x5555 for success, or STATUS << 16 | 0x3333
            """),
        run);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rv32i|linux|read: 64|another number than that of `read`",
        "z80|bare|console: io[1]; stop: io[1]|are both at 0x1",
        "z80|cpm|jump: 0x1C3|an opcode of one cell",
        "z80|bare|uart: \"8250\"|give it \"16550\""
      })
  void keysThatCannotHoldAreRefused(String parent, String host, String keys, String expected)
      throws IOException {
    Path isa =
        Files.writeString(
            folder.resolve("x.isa"),
            "isa x extends %s\nhost %s { %s }\n".formatted(parent, host, keys));
    Path source = Files.writeString(folder.resolve("x.asm"), " nop\n");
    Cli run = Cli.run("run", "--isa", isa, "--host", host, "--max-steps", 9, source);
    assertTrue(run.status() == 1 && run.err().contains(expected), run::toString);
  }

  private Cli run(String isa, String input, String text) throws IOException {
    Path source = Files.writeString(folder.resolve("board.s"), text.replace("; ", "\n") + "\n");
    return Cli.runWithInput(
        input, "run", "--isa", isa, "--host", "bare", "--max-steps", 5_000_000, source);
  }

  @Test
  void theUartShowsWhenDataIsReady() throws IOException {
    String echo =
        "li s0, 0x10000000; 1: lbu t0, 5(s0); andi t0, t0, 1; beqz t0, 2f; lbu t0, 0(s0); sb t0,"
            + " 0(s0); j 1b; 2: wfi";
    assertEquals(new Cli(0, "keys", ""), run("rv32i_zicsr", "keys", echo));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "li t0, 0xC000028; sw t0, 0(t0)|the PLIC at 0xc000000 is not provided",
        "li t0, 0x10001000; lw t0, 0(t0)|the virtio at",
        "li t0, 0x100000; li t1, 0x7777; sw t1, 0(t0)|a reset through `stop`",
        "li t0, 0x10000000; li t1, 16; sb t1, 4(t0)|loopback mode",
        "li t1, 64; sw t1, tohost, t0; 1: j 1b; tohost: .word 0, 0|HTIF's proxy for system calls",
        "nop; .data; .zero 1100000|the program covers the board's `stop` at 0x100000",
        "nop; .bss; .zero 1100000|the program covers the board's `stop` at 0x100000"
      })
  void whatTheBoardLacksIsNamed(String text, String expected) throws IOException {
    Cli run = run("rv32i_zicsr", "", text);
    assertTrue(run.status() == 1 && run.err().contains(expected), run::toString);
  }

  @Test
  void zerosDoNotCoverADeviceAtTheirLoadAddress() {
    var cells = new Cells(8, ByteOrder.LITTLE_ENDIAN);
    // lui t0,0x100; li t1,9; sw t1,0(t0)
    Segment code = Segment.of(0x1000, HexFormat.of().parseHex("b70210001303900023a06200"));
    Segment data = Segment.of(0x8000_0000L, new byte[4]).withZeroFill(2 << 20).loadedAt(0x1010);
    var launch = new Launch(Descriptions.load("rv32i_zicsr")).host(HostKind.BARE);
    assertEquals(9, launch.start(Image.of(cells, List.of(code, data))).run(9).status());
  }

  @Test
  void anElfEntryOfZeroLeavesTheResetVector() {
    var image =
        Image.of(
                new Cells(8, ByteOrder.LITTLE_ENDIAN),
                List.of(Segment.of(0xFFFC, new byte[] {4, 3})))
            .withElf(new ElfTarget(0, 32, 0))
            .withEntry(0);
    assertEquals(0x304, new Launch(Descriptions.load("6502")).start(image).pc());
  }

  @Test
  void aLaunchRefusesTheOtherByteOrder() {
    var image =
        Image.of(new Cells(8, ByteOrder.BIG_ENDIAN), List.of(Segment.of(0, new byte[4])))
            .withElf(new ElfTarget(243, 32, 0));
    var launch = new Launch(Descriptions.load("rv32i"));
    assertTrue(
        assertThrows(Refusal.class, () -> launch.start(image))
            .getMessage()
            .contains("byte orders"));
  }

  @Test
  void aLaunchRefusesSettingsThatItsHostCannotUse() {
    var image =
        Image.of(new Cells(8, ByteOrder.LITTLE_ENDIAN), List.of(Segment.of(0x100, new byte[1])));
    Processor z80 = Descriptions.load("z80");
    Map.of(
            "has no files", new Launch(z80).host(HostKind.BARE).folder(folder),
            "has no board",
                new Launch(z80)
                    .host(HostKind.CPM)
                    .board(new Board().stop(new Board.Location(null, 1))),
            "cannot pass arguments",
                new Launch(z80).host(HostKind.BARE).arguments(List.of("a", "b")))
        .forEach(
            (cause, launch) ->
                assertTrue(
                    assertThrows(Refusal.class, () -> launch.start(image))
                        .getMessage()
                        .contains(cause)));
  }

  @Test
  void timeIsTheBoardsClockAndRunsOnInWfi() throws IOException {
    String text =
        "li s0, 0x200BFF8; li t0, 5000; sw t0, 0(s0); li s1, 0x2004000; li t0, 9000; sw t0, 0(s1);"
            + " li t0, 0x80; csrw mie, t0; wfi; csrw mcycle, zero; rdtime a0; li t0, 8990; sub a0,"
            + " a0, t0; li t0, 0x100000; sw a0, 0(t0)";
    assertEquals(new Cli(12, "", ""), run("rv32i_zicsr", "", text));
  }

  @Test
  void aConstantMayBeInAnySpace() throws IOException {
    Path isa =
        Files.writeString(
            folder.resolve("own.isa"),
            "isa own extends z80\nhost bare { stop: io[1]; constant: io[0], 0x60 }");
    assertEquals(new Cli(0x60, "", ""), run(isa.toString(), "", " in a, (0);  out (1), a"));
  }
}
