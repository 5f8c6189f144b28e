package dev.opwright.generator;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A random {@code .isa} description of one word, with its meaning as plain sets of words. */
final class RandomIsa {
  static final int WORD = 12;
  private static final int SUBRULE = 4;

  /** A variant, and its text for each word that it accepts. */
  private record Choice(String source, boolean fallback, Map<Integer, String> texts) {}

  private final Random random;
  private final int cellBits;
  private final boolean bigEndian;
  private final List<Choice> subrule = new ArrayList<>();
  private final List<Choice> instructions = new ArrayList<>();

  RandomIsa(Random random) {
    this.random = random;
    this.cellBits = new int[] {12, 6, 4, 3}[random.nextInt(4)];
    this.bigEndian = random.nextBoolean();
    for (int count = 1 + random.nextInt(3); subrule.size() < count; ) {
      subrule.add(choice("s" + subrule.size(), SUBRULE, false));
    }
    for (int count = 2 + random.nextInt(6); instructions.size() < count; ) {
      instructions.add(choice("i" + instructions.size(), WORD, instructions.isEmpty()));
    }
  }

  private Choice choice(String name, int width, boolean mustCall) {
    var texts = new HashMap<Integer, String>();
    IntStream.range(0, 1 << width).forEach(word -> texts.put(word, name));
    var template = new StringBuilder(name);
    var bits = new StringBuilder();
    var conditions = new StringJoiner(" && ", " where ", "").setEmptyValue("");
    boolean isOpen = width == WORD && random.nextInt(6) == 0;
    for (int left = width; left > 0; ) {
      boolean calls =
          width == WORD
              && left >= SUBRULE
              && (random.nextInt(7) == 0 || (mustCall && left == WORD));
      int size = calls ? SUBRULE : 1 + random.nextInt(Math.min(left, 3));
      int shift = left -= size;
      IntUnaryOperator field = word -> word >> shift & (1 << size) - 1;
      int value = random.nextInt(1 << size);
      String hole = "h" + shift;
      int kind = isOpen ? random.nextInt(3) : random.nextInt(8);
      if (calls) {
        template.append(" {" + hole + ": S}");
        texts.keySet().removeIf(word -> winner(subrule, field.applyAsInt(word)) == null);
        texts.replaceAll((word, text) -> text + " " + winner(subrule, field.applyAsInt(word)));
      } else if (kind == 0) {
        hole = "?".repeat(size);
      } else if (kind <= 2) {
        template.append(" {" + hole + ": u" + size + "}");
        texts.replaceAll((word, text) -> text + " " + field.applyAsInt(word));
        if (random.nextInt(3) == 0) {
          boolean differs = random.nextBoolean();
          conditions.add(hole + (differs ? " != " : " <= ") + value);
          texts
              .keySet()
              .removeIf(
                  word ->
                      differs ? field.applyAsInt(word) == value : field.applyAsInt(word) > value);
        }
      } else {
        hole = Integer.toBinaryString(value | 1 << size).substring(1);
        texts.keySet().removeIf(word -> field.applyAsInt(word) != value);
      }
      bits.append(' ').append(hole);
    }
    boolean fallback = isOpen && random.nextBoolean();
    return new Choice(
        (fallback ? "fallback \"" : "\"") + template + '"' + bits + conditions, fallback, texts);
  }

  /** The narrowest variant that accepts a word; a fallback only if no other does. */
  private static String winner(List<Choice> choices, int word) {
    return choices.stream()
        .filter(it -> it.texts.containsKey(word))
        .min(Comparator.comparing(Choice::fallback).thenComparing(it -> it.texts.size()))
        .map(it -> it.texts.get(word))
        .orElse(null);
  }

  boolean isAmbiguous() {
    for (List<Choice> choices : List.of(subrule, instructions)) {
      for (int later = 0; later < choices.size(); later++) {
        for (Choice earlier : choices.subList(0, later)) {
          Set<Integer> one = earlier.texts.keySet();
          Set<Integer> other = choices.get(later).texts.keySet();
          if (earlier.fallback == choices.get(later).fallback
              && !Collections.disjoint(one, other)
              && one.containsAll(other) == other.containsAll(one)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  byte[] bytes(int word) {
    if (cellBits == WORD) {
      return ByteBuffer.allocate(2)
          .order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
          .putShort((short) word)
          .array();
    }
    byte[] bytes = new byte[WORD / cellBits];
    for (int cell = 0; cell < bytes.length; cell++) {
      bytes[bigEndian ? bytes.length - 1 - cell : cell] =
          (byte) (word >> cell * cellBits & (1 << cellBits) - 1);
    }
    return bytes;
  }

  String listing(int word) {
    return Objects.requireNonNullElse(winner(instructions, word), "unknown")
        + " /"
        + bytes(word).length;
  }

  String text() {
    return "isa random\nmemory mem: u%s[u16] %s\ncounter pc: u16\nunit u12\nrule S {\n%s}\n%s"
        .formatted(cellBits, bigEndian ? "big" : "little", lines(subrule), lines(instructions));
  }

  private static String lines(List<Choice> choices) {
    return choices.stream().map(it -> it.source + "\n").collect(Collectors.joining());
  }
}
