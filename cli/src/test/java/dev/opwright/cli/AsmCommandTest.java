package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AsmCommandTest {
  private static final Path EXAMPLES = Tools.checkout().resolve("examples/assembly");

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private String hexOf(String name) throws IOException {
    return HexFormat.of().formatHex(Files.readAllBytes(folder.resolve(name)));
  }

  @Test
  void takesFantAsmsOptions() throws IOException {
    write("größe/macros.inc", "VALUE equ LIMIT + 1");
    Path source =
        write(
            "a.asm",
            " global start\n include \"macros.inc\"\nStart: ld a, value\n mul\nidle: jp start");
    Cli run =
        Cli.run(
            "asm",
            source,
            "-o",
            folder.resolve("a.bin"),
            "-N",
            "-I",
            folder.resolve("größe"),
            "-D",
            "LIMIT=4",
            "-i",
            "-O",
            "$8000",
            "-M",
            7,
            "-W",
            "-n",
            "-e",
            folder.resolve("a.sym"));
    assertEquals(0, run.status(), run.err());
    assertTrue(
        run.err().matches("(?s)warning\\[W1054].*--isa z80n.*warning\\[W1051]: `idle`.*"),
        run.err());
    assertEquals("3e05ed30c30080", hexOf("a.bin"));
    assertEquals("start = 0x8000\n", Files.readString(folder.resolve("a.sym")));
  }

  @Test
  void aFailedBuildLeavesTheOutputAsItWas() throws IOException {
    Path output = write("a.bin", "old");
    Cli run =
        Cli.run(
            "asm",
            "--isa",
            "z80",
            write("a.asm", " jp nowhere"),
            "-o",
            output,
            "--device",
            "toaster",
            "--diagnostics",
            "json");
    assertEquals(1, run.status());
    List<String> lines = run.err().lines().toList();
    assertTrue(lines.get(0).contains("E1018") && !lines.get(0).contains("\"line\""), run.err());
    assertTrue(lines.get(1).contains("E1002") && lines.get(1).contains("\"line\""), run.err());
    assertEquals("old", Files.readString(output));
  }

  @Test
  void noOutputReplacesASource() throws IOException {
    Path included = write("b.inc", " nop");
    assertEquals(
        2,
        Cli.run("asm", "--isa", "z80", write("a.asm", " include b.inc"), "-o", included).status());
    assertEquals(" nop", Files.readString(included));
  }

  @Test
  void writesHardwareWordsAndLanes() throws IOException {
    Path source = write("a.s", "addi a0, a1, 1\nret");
    Cli.run(
        "asm",
        "--isa",
        "rv32i",
        source,
        "-o",
        folder.resolve("a.mem"),
        "--format",
        "readmemh",
        "--word-width",
        32);
    assertEquals("00158513\n00008067\n", Files.readString(folder.resolve("a.mem")));
    Cli.run(
        "asm",
        "--isa",
        "rv32i",
        source,
        "-o",
        folder.resolve("a.mem"),
        "--format",
        "readmemh",
        "--word-width",
        32,
        "--lane",
        1);
    assertEquals("85\n80\n", Files.readString(folder.resolve("a.mem")));
  }

  @Test
  void buildsAndTestsTheExampleProject() throws IOException {
    for (String name : List.of("opwright.toml", "main.asm")) {
      Files.copy(EXAMPLES.resolve("rom").resolve(name), folder.resolve(name));
    }
    assertEquals(new Cli(0, "", ""), Cli.run("asm", "--project", folder.resolve("opwright.toml")));
    assertEquals(0x2000, Files.size(folder.resolve("target/main.rom")));
    assertEquals("03e803", hexOf("target/bank.rom"));
    assertTrue(
        Files.readString(folder.resolve("target/main.map")).contains("swept library cheats: 5"));
    assertTrue(Cli.run("test", folder.resolve("main.asm")).out().endsWith("1 passed, 0 failed\n"));
  }

  @Test
  void faultsOfTheProjectFileAreAboutTheBuild() throws IOException {
    write(
        "opwright.toml",
        "isa = \"z80\"\n"
            + "origin = \"high\"\n"
            + "gc_module = true\n"
            + "map = \"\"\n"
            + "[regions.rom]\n"
            + "size = 1\n");
    Cli run = Cli.run("asm", write("a.asm", " nop"), "-o", folder.resolve("a.bin"));
    assertEquals(1, run.status());
    assertEquals(
        4, run.err().lines().filter(line -> line.startsWith("error[E1018]")).count(), run.err());
    assertTrue(run.err().contains("did you mean `gc-modules`?"), run.err());
  }

  @Test
  void anExtensionAssemblesAndDisassembles() throws IOException {
    Path isa = Tools.checkout().resolve("examples/mac.isa");
    Path program = folder.resolve("a.elf");
    Cli.run(
        "asm",
        "--isa",
        isa,
        write("a.s", "_start: mac a0, a1, a2\n.word -1\n.data\n.byte 1"),
        "-o",
        program,
        "--format",
        "elf");
    assertEquals(
        "\n"
            + "_start:\n"
            + "00010000  0b 85 c5 00  mac a0, a1, a2\n"
            + "00010004  ff ff ff ff  .byte 0xff, 0xff, 0xff, 0xff\n",
        Cli.run("dis", "--isa", isa, program).out());
    assertEquals(
        "{\"address\": 65536, \"bytes\": \"0b85c500\", \"text\": \"mac a0, a1, a2\"}",
        Cli.run("dis", "--isa", isa, program, "--json").out().lines().findFirst().orElseThrow());
    assertTrue(
        Cli.run("dis", "--isa", isa, program, "--source")
            .out()
            .endsWith(".org 0x11000\n        .byte 0x01\n"));
  }

  @Test
  void anEdigenDescriptionOnlyLists() throws IOException {
    Path eds =
        write(
            "toy.eds",
            "root instruction;\n"
                + "instruction = \"add\": 0x01 n(8);\n"
                + "%%\n"
                + "\"%s %d\" = instruction n;\n");
    Path bytes = Files.write(folder.resolve("a.bin"), new byte[] {1, 7, 9});
    assertTrue(
        Cli.run("dis", "--isa", eds, bytes)
            .out()
            .matches("(?s)0+  01 07 +add 7\n0+2  09 +unknown\n"));
    assertTrue(Cli.run("dis", "--isa", eds, bytes, "--source").err().contains("E2032"));
  }

  @Test
  void aFailingTestGivesItsLineAndTheReports() throws IOException {
    assertEquals(0, Cli.run("test", "--isa", "z80", EXAMPLES.resolve("multiply.asm")).status());
    Path source =
        write("a.asm", "one: ld a, 1\n ret\n!test \"two\"\n call one\n assert a == 2\nendtest");
    Cli run =
        Cli.run(
            "test",
            "--isa",
            "z80",
            source,
            "--junit",
            folder.resolve("r.xml"),
            "--coverage",
            folder.resolve("r.info"));
    assertEquals(1, run.status());
    assertTrue(
        run.err()
            .contains("a.asm:5:9: error[E1014]: assertion `a == 2` fails: expected 2, actual 1"),
        run.err());
    assertTrue(Files.readString(folder.resolve("r.xml")).contains("<failure"));
    assertTrue(Files.readString(folder.resolve("r.info")).contains("DA:2,1\n"));
  }
}
