package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompileCommandTest {
  private static final Path EXAMPLES = Tools.checkout().resolve("examples/modula2");

  @TempDir Path folder;

  @Test
  void runsTheExamples() {
    assertEquals(new Cli(0, "Hello, world!\n", ""), Cli.run("run", EXAMPLES.resolve("Hello.mod")));
    assertEquals(
        new Cli(0, "8 queens: 92 solutions\n", ""),
        Cli.run("run", "--word-bits", 16, "--pointer-bits", 16, EXAMPLES.resolve("Queens.mod")));
    assertEquals(
        new Cli(0, "   2 be\n   1 not\n   1 or\n   2 to\n", ""),
        Cli.runWithInput("to be or\r\nnot to be", "run", EXAMPLES.resolve("Words.mod")));
  }

  @Test
  void theIlIsTheSameUnderAnyNameAndRuns() throws IOException {
    for (String name : List.of("a.ssa", "b.ssa")) {
      assertEquals(
          new Cli(0, "", ""),
          Cli.run(
              "compile",
              EXAMPLES.resolve("Hello.mod"),
              "--emit",
              "il",
              "-o",
              folder.resolve(name)));
    }
    assertEquals(
        Files.readString(folder.resolve("a.ssa")), Files.readString(folder.resolve("b.ssa")));
    assertEquals(new Cli(0, "Hello, world!\n", ""), Cli.run("run", folder.resolve("a.ssa")));
  }

  @Test
  void passesArgumentsAndTheExitStatus() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("T.mod"), "MODULE T; IMPORT Args; BEGIN HALT(Args.Narg()) END T.");
    assertEquals(3, Cli.run("run", source, "--", "-x", "y").status());
  }

  @Test
  void checksCanBeLeftOut() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("T.mod"), "MODULE T; VAR i: INTEGER; BEGIN CASE i OF 1: END END T.");
    assertEquals(1, Cli.run("run", source).status());
    assertEquals(new Cli(0, "", ""), Cli.run("run", "--no-checks", source));
  }

  @Test
  void aFailureLeavesTheOutputAlone() throws IOException {
    Path source =
        Files.writeString(folder.resolve("T.mod"), "MODULE T; IMPORT Counts; BEGIN x END T.");
    Path output = Files.writeString(folder.resolve("out.ssa"), "kept");
    Cli result = Cli.run("compile", "-I", EXAMPLES, source, "-o", output);
    assertEquals(1, result.status());
    assertTrue(result.err().startsWith(source + ":1:32: error[E5005]"), result.err());
    assertEquals("kept", Files.readString(output));
    assertEquals(2, Cli.run("compile", source, "-o", source).status());
  }
}
