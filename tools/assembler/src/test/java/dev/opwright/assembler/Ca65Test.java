package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class Ca65Test {
  @TempDir Path folder;

  private byte[] ca65(String source) throws IOException {
    Files.writeString(folder.resolve("in.s"), source);
    Files.writeString(
        folder.resolve("flat.cfg"),
        "MEMORY { M: start = 0, size = $10000, file = %O; }\nSEGMENTS { CODE: load = M; }\n");
    Tools.output(folder, "ca65", "in.s", "-o", "in.o");
    Tools.output(folder, "ld65", "-C", "flat.cfg", "in.o", "-o", "out.bin");
    return Files.readAllBytes(folder.resolve("out.bin"));
  }

  @Test
  void everyInstructionAssemblesAsInCa65() throws IOException {
    var code = new ByteArrayOutputStream();
    List<byte[]> samples = Builds.samples("6502", 8);
    samples.forEach(code::writeBytes);
    assertEquals(151, samples.stream().map(bytes -> bytes[0]).distinct().count());
    String source = Builds.source("6502", Builds.raw("6502", code.toByteArray(), 0x1000));
    Builds.assertSameCode("6502", code.toByteArray(), ca65(source));
    Builds.assertSameCode(
        "6502", code.toByteArray(), Builds.bytes(Builds.assembler("6502"), source));
  }

  static List<Path> sources() {
    return Cases.in("ca65", ".s");
  }

  @ParameterizedTest
  @MethodSource("sources")
  void theDialectAgreesWithCa65(Path file) throws IOException {
    String source = Files.readString(file);
    assertEquals(
        Builds.hex(ca65(source)),
        Builds.hex(Builds.bytes(Builds.assembler("6502").dialect(Dialect.CA65), source)));
  }
}
