package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Cases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Banks, from the source through the files to the board; and the formats of home computers. */
class BanksTest {
  private static final Path CASES = Path.of("src/test/cases/banks");

  @TempDir Path folder;

  private static Cli run(String words, String source, Object... more) {
    return Cli.run(
        Stream.concat(Stream.of((words + " " + CASES.resolve(source)).split(" ")), Stream.of(more))
            .toArray());
  }

  private byte[] build(String words, String source, String output) throws IOException {
    Cli result = run("asm " + words, source, "-o", folder.resolve(output));
    assertEquals(0, result.status(), result.err());
    return Files.readAllBytes(folder.resolve(output));
  }

  private static void assertStatus(int status, Cli result) {
    assertEquals(status, result.status(), result.out() + result.err());
  }

  @Test
  void aRomHoldsItsBanksInARowAndRunsFromTheFile() throws IOException {
    assertEquals(
        "cd10003e02d302cd1000d300ffffffff"
            + "0603c9"
            + "ff".repeat(13)
            + "3e0480c9"
            + "ff".repeat(12),
        HexFormat.of().formatHex(build("--isa z80", "cartridge.asm", "a.bin")));
    String board = "run --isa z80 --banks 0x10+0x10@io:2 --stop io:0 --max-steps 99";
    assertStatus(7, run(board, "cartridge.asm"));
    assertStatus(7, run(board, folder.resolve("a.bin").toString()));
  }

  @Test
  void listingsAndSymbolFilesNameTheBank() throws IOException {
    assertStatus(
        0,
        run(
            "asm --isa z80",
            "cartridge.asm",
            "--listing",
            folder.resolve("list"),
            "--symbols",
            folder.resolve("names")));
    assertEquals(
        "start = 0x0000\nfirst = 0x0010 ; bank 1\nsecond = 0x0010 ; bank 2\n",
        Files.readString(folder.resolve("names")));
    assertTrue(Files.readString(folder.resolve("list")).contains(" 02:0010  3E 04"));
  }

  @Test
  void testsSwitchBanksOfRomAndOfRam() {
    assertStatus(
        0,
        run(
            "test --isa z80 --banks 0x4000+16K@0-0x1FFF --banks 0xE000+8K@io:5/0xF0",
            "mapper.asm"));
    assertStatus(1, run("test --isa z80", "mapper.asm"));
  }

  @Test
  void thePagesOfADeviceRunAndReachTheDebugger() throws IOException {
    assertStatus(
        30,
        run(
            "run --isa z80 --dialect sjasmplus --banks 0xC000+16K@io:0x7FFD/7 --stop io:0"
                + " --max-steps 99",
            "pages.asm"));
    assertStatus(
        0, run("asm --isa z80 --dialect sjasmplus", "pages.asm", "--sld", folder.resolve("sld")));
    Cases.assertMatches(
        CASES.resolve("pages.asm.sld"),
        Files.readString(folder.resolve("sld")).replace(CASES + "/", ""));
  }

  @Test
  void theBanksOfAConfigurationRun() throws IOException {
    String options = "--isa 6502 --config " + CASES.resolve("cartridge.cfg");
    assertEquals(0x40, build(options, "cartridge.s", "whole.prg").length);
    assertStatus(
        2,
        run(
            "run --banks 0x8000+0x10@0xFFF0 --stop 0x7000 --max-steps 99 " + options,
            "cartridge.s"));
  }

  @Test
  void aPrgFileStartsWithItsAddress() throws IOException {
    assertEquals(
        "01080b080a009e",
        HexFormat.of().formatHex(build("--isa 6502 --dialect acme", "hello.a", "a.prg"), 0, 7));
  }

  @Test
  void snapshotsHoldTheBanksOfAnyDialect() throws IOException {
    String flat =
        Files.writeString(folder.resolve("flat.asm"), " org 0x8000\n_start: db 1\n").toString();
    String banked =
        Files.writeString(
                folder.resolve("banked.asm"),
                " region A, 0x8000, 9\n region B, 0xC000, 9, bank=3\n db 1\n section B\n db 2\n")
            .toString();
    byte[] small = build("--isa z80", flat, "a.sna");
    assertEquals(
        List.of(49179, 1, 0x80),
        List.of(small.length, (int) small[27 + 0x4000], small[27 + 0x1D57] & 0xFF));
    byte[] large = build("--isa z80", banked, "b.sna");
    assertEquals(
        List.of(131103, 1, 2),
        List.of(large.length, (int) large[27 + 0x4000], (int) large[31 + 4 * 0x4000]));
    byte[] next = build("--isa z80", banked, "b.nex");
    assertEquals(
        List.of(512 + 0x8000, 1, 2),
        List.of(next.length, (int) next[512], (int) next[512 + 0x4000]));
    assertTrue(
        run("asm --isa z80", "cartridge.asm", "-o", folder.resolve("c.sna"))
            .err()
            .contains("holds the RAM from 0x4000"));
  }
}
