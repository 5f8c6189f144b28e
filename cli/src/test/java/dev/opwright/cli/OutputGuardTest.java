package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No command loses a file. */
class OutputGuardTest {
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  @BeforeEach
  void writeInputs() throws IOException {
    write("p/opwright.toml", "isa = 'z80'\nsources = ['a.asm', 'other.asm']\n");
    write("p/a.asm", " include b.inc\n incbin c.dat\n!test \"t\"\n nop\nendtest\n");
    write("p/other.asm", " nop\n");
    write("p/b.inc", " halt\n");
    write("p/c.dat", "c");
    write("p/old.lst", "old");
    write("p/.git/config", "kept");
    write("p/M.mod", "MODULE M; IMPORT Lib; END M.");
    write("p/Lib.def", "DEFINITION MODULE Lib; END Lib.");
    write("p/Lib.mod", "IMPLEMENTATION MODULE Lib; END Lib.");
    write("p/parent.isa", "isa parent extends z80\n");
    write("p/child.isa", "isa child extends parent\n");
    write("p/cpu.eds", "root i;\ni = \"a\": 0x01;\n%%\n\"%s\" = i;\n");
    write("p/A.java", "class A {}");
    write("p/z80_decoder.h", "// Written by hand.");
    write("outside/x", "kept");
    Files.createLink(folder.resolve("p/hard"), folder.resolve("p/b.inc"));
    Files.createSymbolicLink(folder.resolve("p/soft"), Path.of("b.inc"));
    Files.createSymbolicLink(folder.resolve("p/here"), Path.of("."));
    Files.createSymbolicLink(folder.resolve("p/away"), Path.of("../outside"));
    Files.createSymbolicLink(folder.resolve("p/dangling"), Path.of("../outside/new"));
    Files.createSymbolicLink(folder.resolve("p/git"), Path.of(".git"));
  }

  private Map<Path, String> everything() throws IOException {
    var all = new TreeMap<Path, String>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList()) {
        all.put(
            path,
            Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS) ? Files.readString(path) : "");
      }
    }
    return all;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          asm @a.asm -o @opwright.toml | 2 | would replace the source
          asm @a.asm -o @other.asm | 2 | would replace the source
          asm @a.asm -o @c.dat | 2 | would replace the source
          asm @a.asm -o @hard | 2 | would replace the source
          asm @a.asm -o @x --map @soft | 2 | would replace the source
          asm @a.asm -o @new/../b.inc | 2 | would replace the source
          asm @a.asm --isa @child.isa -o @parent.isa | 2 | would replace the source
          asm @a.asm -o @x --listing @here/x | 2 | two outputs
          asm @a.asm -o @c.dat/x --listing @old.lst --map @new/map | 1 | cannot write
          asm @a.asm -o /dev/full --listing @old.lst | 1 | cannot write
          test @a.asm --junit @old.lst --lcov @b.inc | 2 | would replace the source
          run @a.asm --trace-file @hard | 2 | would replace the source
          compile @M.mod -o @Lib.mod | 2 | would replace the source
          compile @M.mod --isa rv32i -o @Lib.def | 2 | would replace the source
          compile @M.mod -o @opwright.toml | 2 | would replace the source
          compile @M.mod -o @other.asm | 2 | would replace the source
          verify --isa @child.isa --count 1 --write @parent.isa | 2 | would replace the source
          gen c --isa z80 -o @ | 1 | did not generate
          edigen @cpu.eds p.D p.A -do @ -ao @ | 1 | did not generate
          """)
  void aRefusalChangesNothing(String line, int status, String message) throws IOException {
    Map<Path, String> before = everything();
    Cli run = Cli.runLine(folder.resolve("p"), line);
    assertTrue(run.err().contains(message), run.err());
    assertEquals(status, run.status());
    assertEquals(before, everything());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../outside/x",
        "away/x",
        "dangling",
        ".git/config",
        "git/config",
        "new/.hidden/x"
      })
  void aProjectFileWritesOnlyInItsFolder(String name) throws IOException {
    for (String key : List.of("listing", "[regions.r]\naddress = 0\nsize = 9\nfile")) {
      write("p/opwright.toml", "isa = 'z80'\noutput = 'out'\n" + key + " = '" + name + "'\n");
      Map<Path, String> before = everything();
      Cli run = Cli.run("asm", folder.resolve("p/other.asm"));
      assertTrue(run.err().contains("E3008"), run.err());
      assertEquals(before, everything());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " OUTPUT \".git/config\"\n nop",
        " DEVICE ZXSPECTRUM48\n nop\n SAVEBIN \"away/x\", 0, 1"
      })
  void aSourceWritesOnlyInTheProjectsFolder(String text) throws IOException {
    write("p/other.asm", text);
    Map<Path, String> before = everything();
    Cli run = Cli.runIn(folder.resolve("p"), "A=", "asm --dialect sjasmplus other.asm");
    assertTrue(run.err().contains("E3008"), run.err());
    assertEquals(before, everything());
  }

  @Test
  void devicesTakeSeveralOutputs() throws IOException {
    write("p/opwright.toml", "isa = 'z80'\nlisting = '/dev/null'\nmap = '/dev/null'\n");
    assertEquals(
        new Cli(0, "vc", ""),
        Cli.runIn(folder.resolve("p"), "A=", "asm a.asm -o /dev/stdout --symbols /dev/stdout"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "c", "json", "verilog", "gas", "html", "dot"})
  void genReplacesWhatItGenerated(String kind) throws IOException {
    String line = "gen " + kind + " --name Cpu -o @gen --isa @mac.isa";
    String text = Files.readString(Tools.checkout().resolve("examples/mac.isa"));
    write("mac.isa", text.replace("\"mac ", "\"before "));
    assertEquals(0, Cli.runLine(folder, line).status());
    write("mac.isa", text);
    Cli again = Cli.runLine(folder, line);
    assertEquals(0, again.status(), again.err());
    for (String file : again.out().lines().toList()) {
      assertFalse(Files.readString(Path.of(file)).contains("\"before "), file);
    }
  }

  @Test
  @Timeout(60)
  void aSignalLeavesNoDraft() throws Exception {
    // Nothing reads the pipe, so the command waits there with its drafts made.
    Tools.output(folder, "mkfifo", "p/pipe");
    Map<Path, String> before = everything();
    Path project = folder.resolve("p");
    Process process =
        new ProcessBuilder(Cli.command("asm", "a.asm", "-o", "pipe", "--listing", "old.lst"))
            .directory(project.toFile())
            .start();
    while (Stream.of(project.toFile().list()).noneMatch(it -> it.startsWith(".opwright-"))) {
      assertTrue(process.isAlive());
      Thread.sleep(20);
    }
    process.destroy();
    process.waitFor();
    assertEquals(before, everything());
  }
}
