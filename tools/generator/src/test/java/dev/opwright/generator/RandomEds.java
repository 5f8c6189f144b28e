package dev.opwright.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A random {@code .eds} grammar, with its meaning worked out by trying every variant. */
final class RandomEds {
  /** The bits after the roots' common prefix, which are few enough to try them all. */
  static final int FREE_BITS = 11;

  /** Fixed leading bits, and then a rule, or else a field if it has a name. */
  private record Part(String fixed, int width, int rule, String name) {}

  private record Choice(String text, List<Part> parts) {}

  private final Random random;
  private final String prefix;
  private final int roots;
  private final List<List<Choice>> rules = new ArrayList<>();
  private final int[] widths;

  RandomEds(Random random) {
    this.random = random;
    this.prefix = bits(new int[] {0, 0, 5, 29, 70}[random.nextInt(5)]);
    this.roots = 1 + random.nextInt(2);
    this.widths = random.ints(roots + random.nextInt(4), 2, 6).toArray();
    for (int rule = 0; rule < widths.length; rule++) {
      var choices = new ArrayList<Choice>();
      for (int count = 1 + random.nextInt(3); choices.size() < count; ) {
        int width = rule < roots ? 5 + random.nextInt(FREE_BITS - 4) : widths[rule];
        String text = rule < roots || random.nextInt(4) > 0 ? "t" + rule + choices.size() : "";
        choices.add(new Choice(text, parts(rule, width)));
      }
      rules.add(choices);
    }
  }

  private String bits(int count) {
    return random.ints(count, 0, 2).mapToObj(Integer::toString).collect(Collectors.joining());
  }

  private List<Part> parts(int rule, int width) {
    var parts = new ArrayList<Part>();
    if (rule < roots && !prefix.isEmpty()) {
      parts.add(new Part(prefix, prefix.length(), -1, ""));
    }
    for (int left = width; left > 0; left -= parts.getLast().width) {
      int size = 1 + random.nextInt(Math.min(left, 3));
      int callee = random.nextInt(widths.length);
      if (callee > rule && callee >= roots && widths[callee] <= left) {
        String name = (random.nextBoolean() ? "r" : "other") + callee;
        parts.add(new Part(bits(random.nextInt(4) / 3), widths[callee], callee, name));
      } else if (random.nextInt(4) == 0) {
        parts.add(new Part(bits(random.nextInt(4) / 3), size, -1, "f" + random.nextInt(3)));
      } else {
        parts.add(new Part(bits(size), size, -1, ""));
      }
    }
    return parts;
  }

  /** Every input that can tell variants apart, as binary digits. */
  List<String> inputs() {
    return IntStream.range(0, 1 << FREE_BITS)
        .mapToObj(it -> prefix + Integer.toBinaryString(it | 1 << FREE_BITS).substring(1))
        .toList();
  }

  boolean isAmbiguous() {
    for (String input : inputs()) {
      for (int rule = 0; rule < rules.size(); rule++) {
        int start = rule < roots ? 0 : prefix.length();
        if (rules.get(rule).stream().filter(it -> match(it, "", input, start) != null).count()
            > 1) {
          return true;
        }
      }
    }
    return false;
  }

  private Map<String, String> match(Choice choice, String key, String input, int start) {
    var values = new TreeMap<String, String>();
    if (!choice.text.isEmpty()) {
      values.put(key, choice.text);
    }
    int at = start;
    for (Part part : choice.parts) {
      if (!input.startsWith(part.fixed, at)) {
        return null;
      } else if (part.rule >= 0) {
        int from = at;
        var inner =
            rules.get(part.rule).stream()
                .map(it -> match(it, part.name, input, from))
                .filter(Objects::nonNull)
                .findAny();
        if (inner.isEmpty()) {
          return null;
        }
        values.putAll(inner.get());
      } else if (!part.name.isEmpty()) {
        values.put(part.name, "" + Integer.parseInt(input.substring(at, at + part.width), 2));
      }
      at += part.width;
    }
    return values;
  }

  private Map.Entry<Choice, Map<String, String>> decode(String input) {
    for (int root = 0; root < roots; root++) {
      for (Choice choice : rules.get(root)) {
        var values = match(choice, "r" + root, input, 0);
        if (values != null) {
          return Map.entry(choice, values);
        }
      }
    }
    return null;
  }

  String listing(String input) {
    var found = decode(input);
    return found == null
        ? "unknown /1"
        : String.join(" ", found.getValue().values())
            + " /"
            + (found.getKey().parts.stream().mapToInt(Part::width).sum() + 7) / 8;
  }

  /** Null if nothing decodes, so that there can be no format. */
  String text() {
    var out = new StringBuilder(roots == 1 ? "root r0;\n" : "root r0, r1;\n");
    for (int rule = rules.size() - 1; rule >= 0; rule--) {
      var choices = new StringJoiner(" | ", "r" + rule + ", other" + rule + " = ", ";\n");
      for (Choice choice : rules.get(rule)) {
        var words =
            new StringJoiner(" ", choice.text.isEmpty() ? "" : '"' + choice.text + "\": ", "");
        for (Part part : choice.parts) {
          String fixed = part.fixed.isEmpty() ? "" : "[" + part.fixed + "]";
          words.add(part.name.isEmpty() ? part.fixed : part.name + fixed + "(" + part.width + ")");
        }
        choices.add(words.toString());
      }
      out.append(choices);
    }
    String formats =
        inputs().stream()
            .map(this::decode)
            .filter(Objects::nonNull)
            .map(it -> it.getValue().keySet())
            .distinct()
            .map(
                keys ->
                    '"'
                        + "%d ".repeat(keys.size()).strip()
                        + "\" = "
                        + String.join(" ", keys)
                        + ";\n")
            .collect(Collectors.joining());
    return formats.isEmpty() ? null : out + "%%\n" + formats;
  }
}
