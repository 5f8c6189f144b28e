package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.diagnostics.Renderer;
import dev.opwright.diagnostics.Source;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.testsupport.Cases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each source under cases/sources gives the findings and bytes in the file beside it. Its first
 * line may hold options after {@code options:}.
 */
class CasesTest {
  static List<Path> cases() {
    return Cases.in("sources", ".asm");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesWhatIsExpected(Path file) throws IOException {
    Cases.assertMatches(Path.of(file + ".expected"), outcome(file, Files.readString(file)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesTheSameAsWindowsSavesIt(Path file) throws IOException {
    String text = Files.readString(file);
    assertEquals(
        outcome(file, text), outcome(file, "\uFEFF" + text.stripTrailing().replace("\n", "\r\n")));
  }

  private static String outcome(Path file, String text) {
    String header = text.lines().findFirst().orElse("");
    var options = new HashMap<String, String>();
    for (String option :
        header.contains("options:")
            ? header.replaceAll(".*options: *", "").split(" ")
            : new String[0]) {
      options.put(option.split("=")[0], option.replaceAll(".*=", ""));
    }
    Assembler assembler =
        Builds.assembler(options.getOrDefault("isa", "z80"))
            .sweepModules(options.containsKey("gc"))
            .sweepLibraries(options.containsKey("gc"))
            .warnOfUnusedLabels(options.containsKey("unused"))
            .ignoreCase(options.containsKey("ignore-case"))
            .allowOverlap(options.containsKey("overlap"))
            .keepLines(options.containsKey("listing"));
    Optional.ofNullable(options.get("dialect"))
        .flatMap(Dialect::named)
        .ifPresent(assembler::dialect);
    Optional.ofNullable(options.get("device")).ifPresent(assembler::device);
    Assembly assembly = assembler.assemble(List.of(Source.of(file.toString(), text)));
    var out = new StringBuilder(Renderer.PLAIN.render(assembly.findings()));
    if (assembly.succeeded()) {
      out.append(options.containsKey("listing") ? assembly.listing() : dump(assembly.image()));
      assembly.files().forEach(it -> out.append(it.name()).append(":\n").append(dump(it.image())));
      out.append(options.containsKey("map") ? assembly.map() : "");
    }
    return out.toString().replace(file.getParent() + "/", "");
  }

  private static String dump(Image image) {
    var out = new StringBuilder();
    for (Segment segment : image.segments()) {
      byte[] bytes = segment.bytes();
      for (int at = 0; at < bytes.length; at += 16) {
        long address = segment.loadAddress() + at / image.cells().bytes();
        out.append(
            "%04x: %s\n"
                .formatted(
                    address,
                    Builds.hex(Arrays.copyOfRange(bytes, at, Math.min(at + 16, bytes.length)))));
      }
    }
    return out.toString();
  }
}
