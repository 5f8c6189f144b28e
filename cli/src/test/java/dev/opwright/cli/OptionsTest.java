package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An option takes effect, or is misuse. */
class OptionsTest {
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  @BeforeEach
  void writeInputs() throws IOException {
    write("a.asm", " org 2\n halt\n");
    write("a.bin", "v");
    write("a.hex", ":010000007689\n:00000001FF\n");
    write("M.mod", "MODULE M; END M.");
    write("m.ssa", "export function w $main() {\n@s\n ret 0\n}\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          asm --isa z80 @a.asm -o @x.hex --fill 0 | --fill
          asm --isa z80 @a.asm -o @x.elf --base 0 | --base
          asm --isa z80 @a.asm -o @x --loader | --loader
          asm --isa z80 @a.asm -o @x.tap --word-width 8 | --word-width
          asm --isa z80 @a.asm --listing @x --fill 1 | --fill
          asm --isa z80 @a.asm -o @x --fill 256 | fill 256
          asm --isa z80 @a.asm -o @x --fill -129 | fill -129
          asm --isa z80 @a.asm -o @x.mif --lane 0x100000000 | lane
          asm --isa z80 @a.asm -o @x --origin 0x10000 | --origin
          asm --isa z80 @a.asm -o @x -M -1 | --max-code-size
          asm --isa z80 @a.asm -o @x -o @y | --output
          asm --isa z80 @a.asm -o @x --fill 16 --fill 0x16 | --fill is given more than once
          asm --isa z80 @a.asm -o @x -D A=1 -D A=2 | --define
          asm --isa 6502 -N @a.asm -o @x | --isa
          asm --isa z80 @a.asm -o @x.o --origin 5 | on an object
          asm --isa z80 @a.asm -o @x -I @nowhere | which is no folder
          run --isa z80 @a.asm -I @a.bin | which is no folder
          compile @M.mod -I @nowhere | which is no folder
          dis --isa z80 @a.bin --dialect pasmo | --dialect
          dis --isa z80 @a.hex --origin 5 | --origin
          explain --isa z80 --origin 0x10000 nop | --origin
          run --isa z80 @a.hex --origin 5 | --origin
          run --isa z80 @a.bin -D A | --define
          run --isa z80 @a.bin -I @ | --include
          run --isa z80 @a.bin --device zx48 | --device
          run --isa z80 @a.bin --no-checks | --no-checks
          run --isa z80 @a.bin --host bare --dir @ | --dir
          run --isa z80 @a.bin --dir @ | --dir
          run --isa rv32imc_zicsr @M.mod --host bare --dir @ | --dir
          run --isa z80 @a.bin -- word | arguments
          run --isa z80 @a.asm --word-bits 16 | --word-bits
          run --isa rv32i @M.mod --dialect gnu | --dialect
          run --isa rv32i @M.mod --origin 0 | --origin
          run @M.mod --max-cycles 9 | --max-cycles
          run @M.mod --trace | --trace
          run @M.mod --profile | --profile
          run @M.mod --until x | --until
          run @M.mod --host bare | --host
          run @M.mod --rom 0-1 | --rom
          run @M.mod --dir @missing | --dir
          run @m.ssa --iso | --iso
          compile @M.mod --fill 1 | --fill
          compile @M.mod --no-optimize | --no-optimize
          compile @M.mod -o @x.hex | --isa
          compile @m.ssa --pointer-bits 32 | --pointer-bits
          compile --isa rv32i @M.mod --emit asm --format hex | --format
          compile --isa rv32i @M.mod -o @x --base 0 | --base
          compile --isa rv32i @M.mod -o @x.o --gc-sections | nothing is linked
          """)
  void misuseNamesTheOption(String line, String named) {
    Cli run = Cli.runLine(folder, line);
    assertTrue(run.err().contains(named), run.err());
    assertEquals(2, run.status(), run.err());
    assertEquals(5, folder.toFile().list().length);
  }

  @Test
  void oneValueMayBeRepeatedInAnySpelling() throws IOException {
    String twice = "--fill 255 --fill 0xFF --format BIN --format bin";
    Cli run = Cli.runLine(folder, "asm --isa z80 @a.asm -o @x --base 0 " + twice);
    assertEquals(0, run.status(), run.err());
    assertArrayEquals(new byte[] {-1, -1, 0x76}, Files.readAllBytes(folder.resolve("x")));
  }

  @Test
  void aProjectsKeyMustSuitTheFormat() throws IOException {
    write("opwright.toml", "isa = 'z80'\nfill = 255\nbase = 0\noutput = 'x.hex'\n");
    Cli run = Cli.runLine(folder, "asm @a.asm");
    assertEquals(2, run.status());
    assertTrue(run.err().contains("`base` in opwright.toml has no effect"), run.err());
    write("opwright.toml", "isa = 'z80'\nfill = 255\nbase = 0\noutput = 'x.bin'\n");
    assertEquals(0, Cli.runLine(folder, "asm @a.asm").status());
    assertArrayEquals(new byte[] {-1, -1, 0x76}, Files.readAllBytes(folder.resolve("x.bin")));
    assertEquals(0, Cli.runLine(folder, "asm @a.asm -o @x.hex").status());
  }

  @ParameterizedTest
  @ValueSource(strings = {"hex", "srec", "elf", "tap", "mif", "coe"})
  void theEndingPicksTheFormatUnlessAnOptionDoes(String format) throws IOException {
    Files.createDirectory(folder.resolve("by"));
    Cli.runLine(folder, "asm --isa z80 @a.asm -o @x." + format.toUpperCase());
    Cli.runLine(folder, "asm --isa z80 @a.asm -o @by/x.o --format " + format);
    assertEquals(
        -1, Files.mismatch(folder.resolve("x." + format.toUpperCase()), folder.resolve("by/x.o")));
  }

  @Test
  void theEndingPicksWhatIsCompiled() throws IOException {
    Cli.runLine(folder, "compile --isa rv32i @M.mod -o @x.hex");
    assertTrue(Files.readString(folder.resolve("x.hex")).endsWith(":00000001FF\n"));
    Cli.runLine(folder, "compile --isa rv32i @M.mod -o @x.s");
    assertTrue(Files.readString(folder.resolve("x.s")).contains("main:"));
  }

  @Test
  void aRegionsSectionsMayStandInOneString() throws IOException {
    write(
        "opwright.toml",
        "isa = 'z80'\n"
            + "[regions.low]\n"
            + "address = 0\n"
            + "size = 4\n"
            + "[regions.high]\n"
            + "address = 0x8000\n"
            + "size = 4\n"
            + "load = 4\n"
            + "sections = 'one two'\n");
    write("a.asm", " section one\n db 1\n section two\nhere: dw here\n");
    assertEquals(new Cli(0, "", ""), Cli.runLine(folder, "asm @a.asm -o @x"));
    assertEquals("010180", HexFormat.of().formatHex(Files.readAllBytes(folder.resolve("x"))));
  }

  @Test
  void runSetsTheAssemblerUpAsAsmDoes() throws IOException {
    write("lib/b.inc", "Done: halt\n");
    write("a.asm", " jp done\n include b.inc\n");
    assertEquals(
        new Cli(0, "", ""), Cli.runIn(folder, "Z80_INCLUDE=:lib", "run --isa z80 -i a.asm"));
  }

  @Test
  void dirConfinesAGuestOnTheIlInterpreter() throws IOException {
    Files.createDirectory(folder.resolve("box"));
    write(
        "m.ssa",
        """
        data $in = { b "in", b 0 }
        data $out = { b "../out", b 0 }
        export function w $main() {
        @s
          %a =w call $open(l $in, w 65, w 420)
          %b =w call $open(l $out, w 65, w 420)
          ret 0
        }
        """);
    assertEquals(new Cli(0, "", ""), Cli.runLine(folder, "run @m.ssa --dir @box"));
    assertTrue(Files.exists(folder.resolve("box/in")));
    assertFalse(Files.exists(folder.resolve("out")));
  }

  @Test
  void aStringKeepsItsBytesInTheImageAndTheListing() throws IOException {
    Files.writeString(folder.resolve("a.asm"), " db \"é\u0082\"\n", StandardCharsets.ISO_8859_1);
    assertEquals(0, Cli.runLine(folder, "asm --isa z80 @a.asm -o @x --listing @l").status());
    assertEquals("e982", HexFormat.of().formatHex(Files.readAllBytes(folder.resolve("x"))));
    assertTrue(
        Files.readString(folder.resolve("l"), StandardCharsets.ISO_8859_1).contains("\"é\u0082\""));
  }

  @Test
  void aProjectsIncludeFolderMustExist() throws IOException {
    Path project = write("p/opwright.toml", "isa = 'z80'\ninclude = ['nowhere']\n");
    Cli run =
        Cli.run("asm", "--project", project, folder.resolve("a.asm"), "-o", folder.resolve("x"));
    assertTrue(
        run.status() == 1 && run.err().contains("line 2: `include` names nowhere"), run::toString);
  }
}
