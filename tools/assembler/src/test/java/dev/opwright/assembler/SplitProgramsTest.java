package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.Match;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A random program that is cut into objects and linked has the very bytes that it has when it is
 * assembled whole. {@code -Dseeds=N} and {@code -DfirstSeed=N} make a longer run.
 */
class SplitProgramsTest {
  private static final int LINES = 150;
  private static final int LABELS = 30;
  private static final List<String> OPERANDS =
      List.of("@", "@", "@", "@ + 4", "@ & 7", "(@ - @) & 12", "@ >> 4", "(@ > @) & 4", "K");

  @TempDir Path folder;

  static Stream<String> processors() throws IOException {
    try (Stream<Path> bundled = Files.list(Tools.checkout().resolve("descriptions"));
        Stream<Path> examples = Files.walk(Tools.checkout().resolve("examples"))) {
      return Stream.concat(bundled, examples)
          .map(Path::toString)
          .filter(it -> it.matches(".*\\.(isa|vadl)") && !it.contains("/target/"))
          .sorted()
          .toList()
          .stream();
    }
  }

  @ParameterizedTest
  @MethodSource("processors")
  void linksToTheSameBytes(String isa) throws IOException {
    List<String> statements =
        Builds.samples(isa, 1).stream().map(it -> Builds.text(isa, it, 0, 0x80)).toList();
    int first = Integer.getInteger("firstSeed", 0);
    for (int seed = first; seed < first + Integer.getInteger("seeds", 2); seed++) {
      var random = new Random(seed);
      List<String> lines = program(isa, statements, random);
      String whole = bytes(Builds.assemble(assembler(isa), String.join("\n", lines)));
      var objects = new ArrayList<Path>();
      for (int from = 0, to; from < lines.size(); from = to) {
        to = Math.min(lines.size(), from + 1 + random.nextInt(60));
        Path source = Files.write(folder.resolve(from + ".asm"), lines.subList(from, to));
        Assembly part = assembler(isa).assembleObject(List.of(source));
        assertTrue(part.succeeded(), () -> Renderer.PLAIN.render(part.findings()));
        objects.add(Files.write(folder.resolve(from + ".o"), part.object()));
      }
      assertEquals(whole, bytes(assembler(isa).assembleFiles(objects)), "seed " + seed);
    }
  }

  private static Assembler assembler(String isa) {
    return Builds.assembler(isa).dialect(Dialect.OPWRIGHT);
  }

  private static String bytes(Assembly assembly) {
    assertTrue(assembly.succeeded(), () -> Renderer.PLAIN.render(assembly.findings()));
    return Builds.hex(ImageFormat.BIN.encode(assembly.image(), WriteOptions.DEFAULT));
  }

  /** Random statements with labels for their numbers, without those whose values do not fit. */
  private static List<String> program(String isa, List<String> statements, Random random) {
    Processor processor = Builds.processor(isa);
    var lines = new ArrayList<String>();
    while (lines.size() < LINES) {
      String text = statements.get(random.nextInt(statements.size()));
      Match match = processor.matcher().match(text, Set.of());
      if (match != null && !match.arguments().isEmpty()) {
        Match.Argument at = match.arguments().get(random.nextInt(match.arguments().size()));
        // Where a size depends on a masked address, several layouts are right, so those get a plain
        // one.
        String value = OPERANDS.get(random.nextInt(match.hasFixedLength() ? OPERANDS.size() : 4));
        while (value.contains("@")) {
          value = value.replaceFirst("@", "place" + random.nextInt(LABELS));
        }
        boolean signed = at.end() > at.start() && "+-".indexOf(text.charAt(at.start())) >= 0;
        text =
            text.substring(0, at.start())
                + (signed ? "+" : "")
                + value.replace("K", "constant")
                + text.substring(at.end());
      }
      lines.add("  " + text);
    }
    for (int label = 0; label < LABELS; label++) {
      lines.add(random.nextInt(lines.size()), "place%d: global place%1$d".formatted(label));
    }
    lines.add(random.nextInt(lines.size()), "constant equ place1 & 6\n  global constant");
    for (int round = 0; round < LINES; round++) {
      List<String> flat = String.join("\n", lines).lines().toList();
      Assembly attempt = Builds.assemble(assembler(isa), String.join("\n", lines));
      if (attempt.succeeded()) {
        break;
      }
      attempt
          .findings()
          .forEach(it -> lines.remove(flat.get(((Diagnostic.AtPlace) it).span().line() - 1)));
    }
    assertTrue(lines.size() > LABELS + 3, isa);
    return lines;
  }
}
