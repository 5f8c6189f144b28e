package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class Z80PeersTest {
  /** Forms that pasmo lacks, or that are a second encoding of the same text. */
  private static final String NOT_IN_PASMO =
      "prefix.*|nop.ed.*|in f.*|out \\(c\\), 0|(r[lr]c?|s[lr][al]|res|set) .*\\), [a-l]";

  @TempDir Path folder;

  private byte[] pasmo(String source) throws IOException {
    Files.writeString(folder.resolve("in.asm"), source);
    Tools.output(folder, "pasmo", "in.asm", "out.bin");
    return Files.readAllBytes(folder.resolve("out.bin"));
  }

  @Test
  void everyInstructionAssemblesAsInPasmo() throws IOException {
    var source = new StringBuilder(" org 0x1000\n");
    long address = 0x1000;
    for (byte[] bytes : Builds.samples("z80", 8)) {
      String text = Builds.text("z80", bytes, 0, address);
      if (!text.matches(NOT_IN_PASMO)) {
        source.append(' ').append(text).append('\n');
        address += Builds.bytes(Builds.assembler("z80").origin(address), " " + text).length;
      }
    }
    assertTrue(source.toString().lines().count() > 1000);
    byte[] expected = pasmo(source.toString());
    for (Dialect dialect : List.of(Dialect.OPWRIGHT, Dialect.PASMO, Dialect.SJASMPLUS)) {
      Builds.assertSameCode(
          "z80",
          expected,
          Builds.bytes(Builds.assembler("z80").dialect(dialect), source.toString()));
    }
  }

  static List<Path> pasmoSources() {
    return Cases.in("pasmo", ".asm");
  }

  @ParameterizedTest
  @MethodSource("pasmoSources")
  void theDialectAgreesWithPasmo(Path file) throws IOException {
    String source = Files.readString(file);
    assertEquals(
        Builds.hex(pasmo(source)),
        Builds.hex(Builds.bytes(Builds.assembler("z80").dialect(Dialect.PASMO), source)));
  }

  @ParameterizedTest
  @CsvSource({"z80, z80-full", "z80n, z80n"})
  void listingsAgreeWithObjdump(String isa, String machine) throws IOException {
    var code = new ByteArrayOutputStream();
    var texts = new ArrayList<String>();
    for (byte[] bytes : Builds.samples(isa, 6)) {
      String text = Builds.text(isa, bytes, 0, code.size());
      if (!text.matches("prefix.*|nop.ed.*|bit .*")
          || text.startsWith("bit") && (bytes.length < 4 || bytes[3] % 8 == 6)) {
        texts.add(Integer.toHexString(code.size()) + ":" + Objdump.normal(text));
        code.writeBytes(bytes);
      }
    }
    Files.write(folder.resolve("in.bin"), code.toByteArray());
    String listing =
        Tools.output(
            folder, "z80-unknown-coff-objdump", "-Dz", "-b", "binary", "-m", machine, "in.bin");
    Objdump.assertAgrees(
        listing.replace("sli ", "sll ").replace("bslc", "brlc").replace("mirror", "mirror a"),
        texts);
  }
}
