package dev.opwright.generator.decoder;

import dev.opwright.generator.source.JavaSyntax;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Grammar.Returns;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The public constants of an emuLib decoder, with Edigen's names and numbers. Where Edigen's name
 * is no identifier, or would stand for two keys or for two texts of one rule, the later one gets a
 * name and a number after all of Edigen's.
 */
final class EdigenConstants {
  /** A key or a text; a key's rules are {@link #KEYS}. */
  private record Named(boolean isKey, String text) {}

  /** Stands among the rules for the one group within which all keys must differ. */
  private static final int KEYS = -1;

  private final Map<String, Integer> numbers = new LinkedHashMap<>();
  private final Map<Named, String> names = new HashMap<>();

  EdigenConstants(DecisionTree tree) {
    var spellings = new LinkedHashMap<Named, String>();
    var groups = new HashMap<Named, Set<Integer>>();
    for (int rule = 0; rule < tree.rules().size(); rule++) {
      for (Alternative alternative : tree.inOrder(rule)) {
        if (alternative.variant().returns() instanceof Returns.Text(_, String written)) {
          spellings.put(new Named(false, written), spelling(written));
          groups.computeIfAbsent(new Named(false, written), _ -> new HashSet<>()).add(rule);
        }
      }
      if (FormatDecoder.returnsValue(tree.rules().get(rule))) {
        for (Grammar.Name name : tree.rules().get(rule).source().names()) {
          spellings.put(new Named(true, name.text()), spelling(name.text()));
          groups.put(new Named(true, name.text()), Set.of(KEYS));
        }
      }
    }
    var claimed = new HashMap<String, Set<Integer>>();
    spellings.forEach(
        (named, spelling) -> {
          Set<Integer> own = groups.getOrDefault(named, Set.of());
          Set<Integer> taken = claimed.computeIfAbsent(spelling, _ -> new HashSet<>());
          if (isUsable(spelling) && Collections.disjoint(own, taken)) {
            taken.addAll(own);
            assign(named, spelling);
          }
        });
    var suffixes = new HashMap<String, Integer>();
    spellings.forEach(
        (named, spelling) -> {
          String base = spelling.isEmpty() ? "EMPTY" : spelling;
          String name = base;
          while (!names.containsKey(named) && (numbers.containsKey(name) || !isUsable(name))) {
            name = base + "_" + (suffixes.merge(base, 1, Integer::sum) + 1);
          }
          if (!names.containsKey(named)) {
            assign(named, name);
          }
        });
    JavaSyntax.checkConstants(2L * numbers.size() + 2L * spellings.size());
  }

  private static String spelling(String text) {
    String name = text.trim().toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
    return name.matches("[0-9].*") ? "_" + name : name;
  }

  private static boolean isUsable(String name) {
    return !Set.of("", "_", "MAX_INSTRUCTION_BYTES").contains(name);
  }

  private void assign(Named named, String name) {
    names.put(named, name);
    numbers.putIfAbsent(name, numbers.size() + 1);
  }

  String ofKey(String key) {
    return Objects.requireNonNull(names.get(new Named(true, key)));
  }

  String ofText(Returns.Text text) {
    return Objects.requireNonNull(names.get(new Named(false, text.written())));
  }

  int numberOfKey(String key) {
    return numbers.getOrDefault(ofKey(key), 0);
  }

  String declarations() {
    var out = new StringBuilder();
    numbers.forEach(
        (name, number) -> out.append("public static final int " + name + " = " + number + ";\n"));
    return out.toString();
  }
}
