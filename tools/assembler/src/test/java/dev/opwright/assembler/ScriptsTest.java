package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Renderer;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sources and a script give GNU ld's bytes in three ways: linked by us as sources, by us as GNU
 * as's objects, and by GNU ld as our objects. A title that starts with "gc:" sweeps sections.
 */
class ScriptsTest {
  private static final String GNU = "riscv64-unknown-elf-";

  @TempDir Path folder;

  static List<Audit> entries() {
    return Audit.in("ld");
  }

  private Assembler linker(Audit entry) {
    Assembler assembler = Builds.assembler("rv32im");
    assembler
        .linking()
        .script(folder.resolve("link.ld"))
        .folder(folder)
        .sweepSections(entry.title().startsWith("gc:"));
    return assembler;
  }

  @ParameterizedTest
  @MethodSource("entries")
  void givesTheBytesOfGnuLdOrRefuses(Audit entry) throws IOException {
    entry.check(
        linker(entry),
        folder,
        sources -> {
          var objects = new ArrayList<Path>();
          for (Path source : sources) {
            objects.add(Path.of(source.toString().replaceFirst("\\.s$", ".o")));
            Tools.output(
                folder,
                GNU + "as",
                "-march=rv32im",
                "-mabi=ilp32",
                source,
                "-o",
                objects.getLast());
          }
          byte[] expected = gnuLink(entry, objects);
          Assembly linked = linker(entry).assembleFiles(objects);
          assertTrue(linked.succeeded(), () -> Renderer.PLAIN.render(linked.findings()));
          assertEquals(
              Builds.hex(expected),
              Builds.hex(ImageFormat.BIN.encode(linked.image(), WriteOptions.DEFAULT)),
              "their objects");
          for (int at = 0; at < sources.size(); at++) {
            Files.write(
                objects.get(at),
                Builds.assembler("rv32im").assembleObject(List.of(sources.get(at))).object());
          }
          if (!entry.title().contains("shrink")) {
            assertEquals(Builds.hex(expected), Builds.hex(gnuLink(entry, objects)), "our objects");
          }
          return expected;
        });
  }

  private byte[] gnuLink(Audit entry, List<Path> objects) throws IOException {
    Stream<String> command =
        Stream.of(
            GNU + "ld",
            "-melf32lriscv",
            "-Tlink.ld",
            "-oa.elf",
            entry.title().startsWith("gc:") ? "--gc-sections" : "--no-gc-sections");
    Tools.output(folder, Stream.concat(command, objects.stream()).toArray());
    Tools.output(folder, GNU + "objcopy", "-Obinary", "a.elf", "a.bin");
    return Files.readAllBytes(folder.resolve("a.bin"));
  }
}
