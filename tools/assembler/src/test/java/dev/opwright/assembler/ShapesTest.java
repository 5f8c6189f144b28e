package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Literals;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.encode.ShapeMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sharing the search between statements of one shape never changes what they mean. */
class ShapesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "z80n",
        "6502",
        "rv32imc",
        "rv64imc",
        "hack",
        "twelve",
        "modes",
        "rotated",
        "notations"
      })
  void agreesWithTheFullSearch(String isa) {
    Processor processor = Builds.processor(isa);
    var statements = new ArrayList<List<String>>();
    for (byte[] bytes : Builds.samples(isa, 8)) {
      String text = Builds.text(isa, bytes, 0, 0).replaceFirst("^c\\.", "");
      statements.add(List.of(text.split("(?<![\\w.])|(?![\\w.])")));
    }
    var random = new Random(4);
    var shapes = new ShapeMatcher(processor.matcher(), Literals.SCANNER, Set.of());
    for (int round = 0; round < 30_000; round++) {
      var tokens = new ArrayList<>(statements.get(random.nextInt(statements.size())));
      List<String> other =
          random.nextBoolean() ? tokens : statements.get(random.nextInt(statements.size()));
      tokens.set(random.nextInt(tokens.size()), other.get(random.nextInt(other.size())));
      String text = String.join("", tokens);
      Match full = processor.matcher().match(text, Set.of());
      if (full != null) {
        assertEquals(
            encode(processor, text, full),
            encode(processor, text, shapes.match(text, 0, text.length(), Set.of())),
            text);
      }
    }
  }

  private static String encode(Processor processor, String text, Match match) {
    Encoding result = processor.encoder().encode(match, Literals.values(text, match), 0, 0);
    return result instanceof Encoding.Bytes(byte[] bytes) ? Builds.hex(bytes) : "no encoding";
  }
}
