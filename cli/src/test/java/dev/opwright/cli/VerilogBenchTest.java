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

/** The modules of {@code gen verilog} that test a core, under Icarus Verilog. */
class VerilogBenchTest {
  private static final Path TINY = Tools.checkout().resolve("examples/tiny16");
  private static final Path CASES = Path.of("src/test/cases/verilog").toAbsolutePath();

  @TempDir Path folder;

  @Test
  void theExampleCorePassesAndItsFaultIsFound() {
    prepare(TINY.resolve("tiny16.isa"), "tiny16", "--random", "--count", 3);
    for (String define : List.of("-DRIGHT", "-DNO_OVERFLOW")) {
      compile(define, TINY.resolve("core.v"), TINY.resolve("vectors.v"), "tiny16_vectors.v");
      if (define.equals("-DRIGHT")) {
        expect(0, " passed, 0 failed, 3 skipped");
      } else {
        expect(1, ": overflow is 0x1, expected 0x0");
      }
    }
  }

  @Test
  void everyKindOfDifferenceAndOfDamageIsFound() throws IOException {
    Path isa = CASES.resolve("keywords.isa");
    prepare(isa, "cpu", "--count", 1);
    compile(CASES.resolve("core.v"), "cpu_decoder.v", "cpu_vectors.v", "cpu_trace.v");
    expect(0, " passed, 0 failed, 0 skipped");
    expect(1, "cycles is 2, expected 1", "+fault=1");
    expect(1, "trap ``, expected `illegal`", "+fault=2");
    expect(1, "0 accesses to ports, expected 1", "+fault=3");
    expect(1, "expected no write", "+fault=4");
    expect(1, "logic is 0xX", "+fault=5");
    expect(0, " passed, 0 failed", "+fault=6");

    Path file = folder.resolve("v.jsonl");
    String first = Files.readAllLines(file).getFirst();
    Files.writeString(file, "\uFEFF\r\n" + first.replace(",\"", " ,\t\"").replace("kind", "KIND"));
    expect(0, "1 passed, 0 failed");
    Files.writeString(file, first + "\n" + first.substring(0, first.length() - 1));
    expect(1, "v.jsonl:2: expected `}`");
    Files.writeString(file, first.replace("\"kind\"", "\"other\""));
    expect(1, "v.jsonl:1: the bench has no register `other`");
    Files.writeString(file, first.replace("\"kind\":", "\"kind\":2"));
    expect(1, "v.jsonl:1: a number does not fit");
    Files.writeString(file, "{\"delayed\":null," + first.substring(1));
    expect(0, "1 passed, 0 failed");
    Files.writeString(file, "{\"delayed\":18," + first.substring(1));
    expect(1, "the delayed jump is none, expected 0x12");
    Files.writeString(file, "");
    expect(1, "no vector was checked");

    Tools.output(folder, "vvp", "sim", "+trace=t");
    Path program = Files.write(folder.resolve("p.bin"), new byte[] {0, 4});
    assertEquals(
        new Cli(0, "1 steps agree\n", ""),
        Cli.run("compare", "--isa", isa, "--raw", program, folder.resolve("t")));
  }

  private void prepare(Path isa, String name, Object... options) {
    assertEquals(0, Cli.run("gen", "verilog", "--isa", isa, "--name", name, "-o", folder).status());
    assertEquals(
        0,
        Cli.run(
                join(
                    List.of("verify", "--isa", isa, "--write", folder.resolve("v.jsonl")), options))
            .status());
  }

  private void compile(Object... sources) {
    Tools.output(folder, join(List.of("iverilog", "-g2012", "-o", "sim"), sources));
  }

  private void expect(int status, String text, Object... options) {
    var result = Tools.run(folder, join(List.of("vvp", "sim", "+vectors=v.jsonl"), options));
    assertTrue(result.status() == status && result.out().contains(text), text + " in " + result);
  }

  private static Object[] join(List<Object> first, Object[] rest) {
    var all = new ArrayList<>(first);
    all.addAll(List.of(rest));
    return all.toArray();
  }
}
