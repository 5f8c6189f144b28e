package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Renderer;
import dev.opwright.images.Segment;
import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Literals;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.encode.Packer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The short cuts for lines, numbers, encodings and macros give what the long ways give. */
class PlainLinesTest {
  private static final int SEEDS = Integer.getInteger("seeds", 1);
  private static final List<String> OPERANDS =
      List.of(
          "0",
          "1",
          "2",
          "8",
          "-1",
          "+4",
          "010",
          "0x10",
          "0X1f",
          "$1f",
          "#10",
          "10h",
          "0b1h",
          "1b",
          "255",
          "256",
          "-129",
          "65536",
          "4294967295",
          "one",
          "far",
          "later",
          "later",
          "one+1",
          "one + 1",
          "L1",
          "equ (1)",
          "$",
          ".");

  private static <T> T any(List<T> all, Random random) {
    return all.get(random.nextInt(all.size()));
  }

  /** Statements of the processor, each changed a little. */
  private static List<String> statements(String isa, int count, Random random) {
    List<byte[]> samples = Builds.samples(isa, 6);
    var models = new ArrayList<String>();
    while (models.size() < count / 40) {
      models.add(Builds.text(isa, any(samples, random), 0, 0).replaceFirst("^c\\.", ""));
    }
    var statements = new ArrayList<String>();
    while (statements.size() < count) {
      String[] tokens = any(models, random).split("(?<![\\w.$])|(?![\\w.$])");
      String[] others = any(models, random).split("[^\\w.]+", -1);
      int at = random.nextInt(tokens.length);
      if (tokens[at].matches("[\\d$].*")) {
        tokens[at] = any(OPERANDS, random);
      } else if (at > 0 && tokens[at].matches("\\w+") && random.nextBoolean()) {
        tokens[at] = any(List.of(others), random);
      } else if (random.nextInt(4) == 0) {
        tokens[at] = tokens[at].substring(0, 1).toUpperCase(Locale.ROOT) + tokens[at].substring(1);
      }
      statements.add(String.join("", tokens));
    }
    return statements;
  }

  private static String outcome(Assembler assembler, String source) {
    Assembly assembly = Builds.assemble(assembler, source);
    var text = new StringBuilder(Renderer.PLAIN.render(assembly.findings()));
    for (Segment segment :
        assembly.succeeded() ? assembly.image().segments() : List.<Segment>of()) {
      text.append(Builds.hex(segment.bytes()));
    }
    return text.toString();
  }

  /** After the definition of a macro, nothing is taken for known. */
  @ParameterizedTest
  @CsvSource({
    "z80, OPWRIGHT",
    "z80, PASMO",
    "z80n, SJASMPLUS",
    "6502, CA65",
    "rv32imc, GNU",
    "avr, GNU",
    "armv6m, GNU",
    "twelve, OPWRIGHT",
    "notations, OPWRIGHT"
  })
  void aLineMeansWhatItWouldAsTheFirstOfItsShape(String isa, Dialect dialect) {
    Assembler assembler = Builds.assembler(isa).dialect(dialect);
    String comment = Builds.processor(isa).description().section("assembly").text("comments", ";");
    for (int seed = 0; seed < SEEDS; seed++) {
      var random = new Random(seed);
      var lines = new ArrayList<String>();
      for (String statement : statements(isa, 400, random)) {
        String label = "L" + lines.size();
        lines.add(
            any(List.of(" ", "\t", "\t", "\t", "", label + ": ", label + ":", label + " "), random)
                + statement
                + any(List.of("", "", " ", " " + comment + " it's: 1"), random));
      }
      // First with its mistakes, and then without the lines that have one.
      for (int round = 0; round < 3; round++) {
        var quick = new StringBuilder("one = 1\n");
        var slow = new StringBuilder(quick);
        for (int at = 0; at < lines.size(); at++) {
          quick.append(lines.get(at)).append("\n\n\n");
          slow.append(lines.get(at)).append("\n .macro macro_%d\n .endm\n".formatted(at));
        }
        String ours = outcome(assembler, quick + "far:\nlater = 2");
        assertEquals(outcome(assembler, slow + "far:\nlater = 2"), ours, "seed " + seed);
        ours.lines()
            .filter(it -> it.startsWith("test.s:") && it.contains(": error"))
            .mapToInt(it -> (Integer.parseInt(it.split(":")[1]) - 2) / 3)
            .forEach(at -> lines.set(at, ""));
      }
    }
  }

  @Test
  void aMacroHidesOnlyTheSpellingOfItsName() {
    String lines = " inc a\n".repeat(3) + " INC a\n";
    assertEquals(
        "3c 3c 3c 00 3c 3c 3c 00",
        Builds.hex(
            Builds.bytes(Builds.assembler("z80"), " macro INC r\n nop\n endm\n" + lines + lines)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "z80n",
        "6502",
        "rv32imc",
        "rv64gc",
        "avr",
        "armv6m",
        "hack",
        "twelve",
        "rotated",
        "constants"
      })
  void thePackerAgreesWithTheEncoder(String isa) {
    Processor processor = Builds.processor(isa);
    Packer packer = processor.encoder().packer();
    var random = new Random(SEEDS);
    int packed = 0;
    for (String text : statements(isa, 2000 * SEEDS, random)) {
      if (processor.matcher().match(text, Set.of()) instanceof Match match) {
        long address = random.nextBoolean() ? 0 : random.nextLong() >>> random.nextInt(64);
        long[] values = Literals.values(text, match);
        for (int at = 0; at < values.length && random.nextBoolean(); at++) {
          values[at] =
              (random.nextLong() >> random.nextInt(64)) + (random.nextBoolean() ? address : 0);
        }
        int atLeast = random.nextInt(4) == 0 ? 4 : 0;
        byte[] bytes =
            new byte[packer.pack(match.candidates(), Set.of(), values, address, atLeast)];
        packer.copyTo(bytes, 0, bytes.length);
        if (bytes.length > 0) {
          packed++;
          assertEquals(
              processor.encoder().encode(match, values, address, atLeast)
                      instanceof Encoding.Bytes(byte[] own)
                  ? Builds.hex(own)
                  : "no encoding",
              Builds.hex(bytes),
              text);
        }
      }
    }
    assertTrue(packed > 100, "only " + packed);
  }

  /** A macro gets stencils only after some uses, so its first uses show what is right. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "z80 | OPWRIGHT | db p, q ## 0, 'p', p&q ; p",
        "z80 | PASMO | db p ## q, p$, 300+q",
        "z80 | SJASMPLUS | db p, q, 300+q",
        "6502 | CA65 | .byte p, .paramcount, q",
        "rv32im | GNU | .byte \\p, \\q\\()0, \\@ - \\@",
        "rv32im | GNU | .byte \\p + \\q, 300 + \\q"
      })
  void laterUsesOfAMacroAreLikeTheFirst(String isa, Dialect dialect, String line) {
    Assembler assembler = Builds.assembler(isa).dialect(dialect);
    String body = " p, q\n " + line + "\n .endm\n";
    var shared = new StringBuilder();
    var apart = new StringBuilder();
    for (int at = 0; at < 10; at++) {
      String arguments = " %d, %d\n".formatted(at * at, at % 3);
      shared.append(" m0").append(arguments);
      apart.append(" m").append(at).append(arguments);
    }
    var definitions = new StringBuilder();
    for (int at = 0; at < 10; at++) {
      definitions.append(" .macro m").append(at).append(body);
    }
    assertEquals(
        withoutLines(outcome(assembler, definitions.toString() + apart)),
        withoutLines(outcome(assembler, definitions.toString() + shared)));
  }

  private static List<String> withoutLines(String outcome) {
    return outcome.replaceAll("test.s:\\d+|m\\d", "").lines().toList();
  }
}
