package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoverageTest {
  private static final Path ISA = Path.of("src/test/cases/coverage/paths.isa");
  private static final Path SOURCE = ISA.resolveSibling("paths.s");
  private static final Path EXPECTED = ISA.resolveSibling("paths.cov");

  @TempDir Path folder;

  @Test
  void aRunCountsItsInstructionsEventsAndPaths() throws IOException {
    Path report = folder.resolve("run.cov");
    assertEquals(
        new Cli(0, "", ""), Cli.run("run", "--isa", ISA, SOURCE, "--isa-coverage", report));
    if (Boolean.getBoolean("bless")) {
      Files.writeString(EXPECTED, Files.readString(report));
    }
    assertEquals(Files.readString(EXPECTED), Files.readString(report));
  }

  @Test
  void aTestAddsUpWithARun() {
    Path report = folder.resolve("test.cov");
    assertEquals(0, Cli.run("test", "--isa", ISA, SOURCE, "--isa-coverage", report).status());
    String sum = Cli.run("coverage", EXPECTED, report).out();
    assertTrue(sum.contains(" 4  instruction  paths.isa:9 sign\n"), sum);
    assertTrue(sum.contains(" 1  path         paths.isa:9 sign [a != 0] [~a[7]]\n"), sum);
  }

  @Test
  void directedVectorsTakeEveryPossiblePathOfTheInstructions() throws IOException {
    Path vectors = folder.resolve("v.jsonl");
    Path report = folder.resolve("v.cov");
    Cli.run("verify", "--isa", ISA, "--write", vectors, "--count", 0);
    assertEquals(0, Cli.run("verify", "--isa", ISA, vectors, "--isa-coverage", report).status());
    String text = Files.readString(report);
    assertTrue(text.contains("instructions: 6 of 6"), text);
    assertFalse(text.contains("never  path"), text);
    assertEquals(2, Cli.run("verify", "--isa", ISA, "--isa-coverage", report).status());
  }

  @Test
  void aComparisonCountsTheStepsOfTheTrace() throws IOException {
    Path program = Files.write(folder.resolve("p.bin"), new byte[] {1, 5, 3, 3});
    Path trace = Files.writeString(folder.resolve("t"), "trace a\n0 a=5\n2\nend 2\n");
    Path report = folder.resolve("c.cov");
    Cli.run("compare", "--isa", ISA, "--raw", program, trace, "--isa-coverage", report);
    assertTrue(Files.readString(report).contains(" 1  instruction  paths.isa:10 range\n"));
  }

  @Test
  void aCutReportOrOneOfAnotherDescriptionIsRefused() throws IOException {
    String whole = Files.readString(EXPECTED).strip();
    Path file = folder.resolve("other.cov");
    for (int length = whole.length() - 1; length >= 0; length -= 53) {
      Files.writeString(file, whole.substring(0, length));
      assertTrue(Cli.run("coverage", file).err().contains("E8591"), "cut at " + length);
    }
    Files.writeString(file, whole.replace("unused", "used"));
    assertTrue(Cli.run("coverage", EXPECTED, file).err().contains("E8592"));
  }
}
