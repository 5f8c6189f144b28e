package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.testsupport.Cases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/**
 * Sources that are damaged, mixed, or read in another dialect or for another processor give a
 * result or findings, never an exception or a hang. For a longer run, set {@code -Drounds} and
 * {@code -Dseed}.
 */
class MutationTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 500);
  private static final List<String> SCRAPS =
      List.of(
          (": , ( ) \" ' \\ $ . = -1 0 @ # ! < > { } [ ] \n \t é 1f % * + - ? ,, /* \\u0000"
                  + " 0x7fffffffffffffff 0x8000000000000000 0x80000000 65535 true \"\"")
              .split(" "));
  private static final List<String> PROCESSORS =
      List.of("z80", "z80", "6502", "rv64imc", "hack", "twelve", "rotated");

  private final Random random = new Random(Long.getLong("seed", 7));

  private <T> T pick(List<T> from) {
    return from.get(random.nextInt(from.size()));
  }

  /** Cuts and inserts characters, and brings in words and lines from any of the texts. */
  private String damaged(String original, List<String> texts) {
    var text = new StringBuilder(original);
    for (int edits = 1 + random.nextInt(1 + random.nextInt(12)); edits > 0; edits--) {
      int at = random.nextInt(text.length() + 1);
      int lineStart = text.lastIndexOf("\n", at - 1) + 1;
      switch (random.nextInt(6)) {
        case 0 -> text.delete(at, at + random.nextInt(8));
        case 1 -> text.insert(lineStart, pick(pick(texts).lines().toList()) + "\n");
        case 2 -> text.delete(lineStart, Math.max(lineStart, text.indexOf("\n", at)));
        default -> {
          int end = at;
          while (end < text.length() && Character.isLetterOrDigit(text.charAt(end))) {
            end++;
          }
          text.replace(
              at, end, pick(random.nextInt(3) == 0 ? List.of(pick(texts).split("\\s+")) : SCRAPS));
        }
      }
    }
    return text.toString();
  }

  private static Executable survives(String input, Executable work) {
    return () ->
        assertTimeoutPreemptively(
            Duration.ofMinutes(1), () -> assertDoesNotThrow(work, input), input);
  }

  @Test
  void sources() throws IOException {
    var texts = new ArrayList<String>();
    for (Path file :
        Stream.of(
                Cases.in("sources", ".asm"),
                Cases.in("gnu", ".s"),
                Cases.in("pasmo", ".asm"),
                Cases.in("ca65", ".s"))
            .flatMap(List::stream)
            .toList()) {
      Dialect dialect = Dialect.named(file.getParent().getFileName().toString()).orElse(null);
      String isa = dialect == Dialect.GNU ? "rv64imc" : dialect == Dialect.CA65 ? "6502" : "z80";
      String options =
          "%s isa=%s dialect=%s".formatted(dialect == Dialect.GNU ? "#" : ";", isa, dialect);
      texts.add(Files.readString(file) + (dialect == null ? "" : options));
    }
    assertAll(Stream.generate(() -> sourceRound(texts)).limit(ROUNDS));
  }

  /** Most rounds keep the source's processor and dialect, so that they get past the first pass. */
  private Executable sourceRound(List<String> texts) {
    String original = pick(texts);
    boolean keeps = random.nextInt(3) > 0;
    String isa = keeps ? option(original, "isa", "z80") : pick(PROCESSORS);
    Dialect dialect =
        keeps
            ? Dialect.named(option(original, "dialect", ""))
                .orElse(Dialect.of(Builds.processor(isa)))
            : pick(List.of(Dialect.values()));
    ImageFormat format = pick(List.of(ImageFormat.values()));
    Assembler assembler =
        Builds.assembler(isa)
            .dialect(dialect)
            .format(format)
            .withTests(random.nextBoolean())
            .keepLines(true)
            .sweepModules(random.nextBoolean())
            .allowOverlap(random.nextBoolean());
    String text = damaged(original, texts);
    return survives(
        isa + " " + dialect + " " + format + "\n" + text, () -> build(assembler, text, format));
  }

  private static String option(String source, String key, String otherwise) {
    return Pattern.compile(key + "=([\\w.]+)")
        .matcher(source)
        .results()
        .map(it -> it.group(1))
        .findFirst()
        .orElse(otherwise);
  }

  private static void build(Assembler assembler, String text, ImageFormat format) {
    Assembly assembly = Builds.assemble(assembler, text);
    assertEquals(
        assembly.succeeded(), !Renderer.PLAIN.render(assembly.findings()).contains("error["));
    if (assembly.succeeded()) {
      assembly.listing();
      assembly.map();
      assembly.memories();
      assembly.tests();
      try {
        format.encode(assembly.image(), WriteOptions.DEFAULT);
      } catch (Refusal refusal) {
        assertFalse(Renderer.PLAIN.render(refusal.findings()).isBlank());
      }
    }
  }
}
