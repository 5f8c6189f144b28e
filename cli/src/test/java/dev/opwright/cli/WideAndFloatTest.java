package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands, on descriptions with floats, wide registers and faults of their own. */
class WideAndFloatTest {
  private static final Path EXAMPLES = Tools.checkout().resolve("examples");
  private static final String SIMD = "rv32imc+" + EXAMPLES.resolve("simd.isa");

  @TempDir Path folder;

  private static void assertHolds(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), () -> part + " is not in " + text);
    }
  }

  @Test
  void theSimdExampleRunsAndIsTraced() {
    Cli run = Cli.run("run", "--isa", SIMD, EXAMPLES.resolve("simd.s"), "--trace");
    assertEquals(120, run.status(), run::toString);
    assertHolds(run.err(), " v1=0x4080000040400000400000003f800000 ");
    assertHolds(
        Cli.run("explain", "--isa", SIMD, "vadd.d v1, v2, v3").out(),
        "v[2][127..64] + v[3][127..64]");
  }

  @Test
  void wideRegistersAreInVectorsAndInTheManual() throws IOException {
    Files.writeString(
        folder.resolve("w.isa"),
        "isa w\n"
            + "memory mem: u8[u16]\n"
            + "counter pc: u16\n"
            + "register v: u256[2]\n"
            + "\"up\" 0x01 { v[0] += v[1] }\n");
    assertEquals(
        0, Cli.runLine(folder, "verify --isa @w.isa --write @v.jsonl --count 5 --random").status());
    Files.writeString(
        folder.resolve("v.jsonl"),
        "{\"initial\":{\"v0\":18446744073709551615,\"v1\":1,\"ram\":[[0,1]]},\"final\":{\"v0\":\"0x20000000000000000\"}}\n",
        StandardOpenOption.APPEND);
    Cli run = Cli.runLine(folder, "verify --isa @w.isa @v.jsonl");
    assertHolds(
        run.out() + run.err(),
        "v0 is 0x10000000000000000, expected 0x20000000000000000",
        "5 passed, 1 failed");
    assertEquals(0, Cli.runLine(folder, "gen html --isa @w.isa -o @").status());
    assertHolds(Files.readString(folder.resolve("w.html")), "v[2]</code></td><td>256");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rv32gc", "rv64gc"})
  void faultsAndProtectionReachTheGuest(String isa) {
    assertEquals(
        new Cli(0, "", ""),
        Cli.run(
            "run",
            "--isa",
            isa,
            "--ram",
            "0+1M",
            "--stop",
            "0x200000",
            "--origin",
            "0",
            "--max-steps",
            "1000000",
            "src/test/cases/traps/faults.s"));
  }

  @Test
  void withoutAHandlerAFaultEndsTheRun() throws IOException {
    Files.writeString(folder.resolve("a.s"), "_start: li a0, 0x0E000000\nlw a0, 0(a0)\n");
    assertHolds(
        Cli.runLine(folder, "run --isa rv32imc_zicsr --ram 0+1M @a.s").err(),
        "cannot read mem[0xe000000]");
  }

  @Test
  void vadlHasFloatsWideRegistersAndTheCycleCount() throws IOException {
    Files.write(folder.resolve("p.bin"), new byte[] {1, 2, 3, 4, 5, 2, 6});
    assertHolds(
        Cli.runLine(folder, "run --isa src/test/cases/traps/floats.vadl @p.bin --max-steps 7")
            .err(),
        " S=0x1 ",
        " V1=0x800000020000ffff3fddb3d740400000",
        " T=0x6");
  }

  @Test
  void aProjectJoinsDescriptionsFromItsOwnFolder() throws IOException {
    Files.writeString(folder.resolve("own.isa"), "isa own extends rv32i\n\"own\" 0x0000000B {}\n");
    Files.writeString(folder.resolve("a.s"), "own\nclz a0, a0\n");
    Files.writeString(
        folder.resolve("opwright.toml"),
        "isa = \"rv32im+own.isa+zbb\"\nsources = [\"a.s\"]\noutput = \"a.bin\"\n");
    assertEquals(new Cli(0, "", ""), Cli.runLine(folder, "asm --project @opwright.toml"));
    assertEquals(8, Files.size(folder.resolve("a.bin")));
  }

  @Test
  void aJoinedNameThatIsWrongIsNamed() {
    assertHolds(Cli.run("check", "rv32im+zbq").err(), "there is no description `zbq`");
    assertHolds(Cli.run("check", "rv32im+").err(), "on each side of a +");
  }
}
