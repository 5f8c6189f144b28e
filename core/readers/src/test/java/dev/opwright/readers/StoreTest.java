package dev.opwright.readers;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.cache.Cache;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StoreTest {
  @TempDir Path folder;
  private int readings;

  private Processor load(Object name) {
    return new Store(new Cache(folder.resolve("store"), "", 1 << 26))
        .load(
            name.toString(),
            () -> {
              readings++;
              return Descriptions.load(Locator.find(name.toString()));
            });
  }

  static List<String> descriptions() throws IOException {
    try (Stream<Path> files = Files.walk(Tools.checkout().resolve("examples"))) {
      return Stream.concat(
              Stream.of("z80n", "65c02", "rv64gc+zbb", "avr", "armv6m"),
              files.map(Path::toString).filter(it -> it.matches(".*\\.(isa|eds|vadl)")).sorted())
          .toList();
    }
  }

  /** What a processor makes of seeded bytes: their text, their code, and that text's bytes. */
  private static List<String> view(Processor processor) {
    var random = new Random(Long.getLong("seed", 1));
    var lines = new ArrayList<String>();
    byte[] bytes = new byte[32];
    for (int sample = 0; sample < 200; sample++) {
      random.nextBytes(bytes);
      if (processor.decoder().decode(bytes, 0, bytes.length, 0x100) instanceof Instruction found) {
        lines.add(found.text() + found.form().behaviour() + found.form().variant().origin().span());
        if (processor.assembles()
            && processor.encoder().encode(found.text(), 0x100, Set.of())
                instanceof Encoding.Bytes(byte[] again)) {
          lines.add(HexFormat.of().formatHex(again));
        }
      }
    }
    Stream.of(
            processor.description().events(),
            processor.description().sections(),
            processor.description().definitions())
        .forEach(it -> lines.add(it.toString()));
    return lines;
  }

  @ParameterizedTest
  @MethodSource("descriptions")
  void aStoredProcessorIsTheOneThatWasRead(String name) {
    Processor fresh = load(name);
    Processor stored = load(name);
    assertEquals(1, readings);
    assertEquals(view(fresh), view(stored));
  }

  private static String extension(String parent, int opcode) {
    return "isa own extends \"%s\"\n\"mine\" 0xED 0x%02X { }\n".formatted(parent, opcode);
  }

  private byte[] mine(Path file) {
    return ((Encoding.Bytes) load(file).encoder().encode("mine", 0, Set.of())).bytes();
  }

  @Test
  void anEditOfTheSameSizeAndDateIsSeenInAnyFile() throws IOException {
    Path parent = Files.writeString(folder.resolve("parent.isa"), extension("z80", 1));
    Path child = Files.writeString(folder.resolve("child.isa"), "isa child extends \"parent\"\n");
    assertArrayEquals(new byte[] {(byte) 0xED, 1}, mine(child));
    FileTime date = Files.getLastModifiedTime(parent);
    Files.setLastModifiedTime(Files.writeString(parent, extension("z80", 2)), date);
    for (int run = 0; run < 4; run++) {
      assertArrayEquals(new byte[] {(byte) 0xED, 2}, mine(child));
    }
    assertEquals(3, readings, "it is stored at the second run after an edit");
    assertTrue(
        Inputs.noting(
                () -> {
                  load(child);
                  return Inputs.noted();
                })
            .containsAll(List.of(parent, child)));
    Files.delete(parent);
    assertThrows(Refusal.class, () -> load(child));
  }

  @Test
  void aNewFileThatHidesABundledParentIsSeen() throws IOException {
    Path child = Files.writeString(folder.resolve("child.isa"), "isa child extends \"8080\"\n");
    load(child);
    Files.writeString(folder.resolve("8080.isa"), extension("z80", 3));
    assertArrayEquals(new byte[] {(byte) 0xED, 3}, mine(child));
  }
}
