package dev.opwright.readers.eds;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.decode.Specifiers;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Extent;
import dev.opwright.isa.tree.Grammar;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Warns of formats that put a bit field into a {@code %s} and a text into a number's specifier, in
 * the same instruction. Either alone has its uses; both together are values in the wrong order.
 */
final class ValueOrder {
  /** Past this many outcomes of one rule, the rest go unchecked. */
  private static final int MAX_OUTCOMES = 5_000;

  /** Stands for a bit field; no text's specifiers look like it. */
  private static final String BITS = "bits";

  private record Use(int rule, String key) {}

  private final DecisionTree tree;

  /** An outcome has, by key, the specifiers of its text; with it is a variant that gives it. */
  private final Map<Use, Map<Map<String, String>, Grammar.Variant>> outcomes = new HashMap<>();

  private ValueOrder(DecisionTree tree) {
    this.tree = tree;
  }

  static void check(DecisionTree tree, Diagnostics findings) {
    var unreported = new HashMap<Set<String>, Grammar.Format>();
    tree.formats().forEach(format -> unreported.put(format.keySet(), format));
    var order = new ValueOrder(tree);
    for (Grammar.Call root : tree.roots()) {
      order
          .of(new Use(root.rule(), root.name().text()), 0)
          .forEach(
              (outcome, variant) -> {
                Grammar.Format format = unreported.get(outcome.keySet());
                if (format != null && new Trial(format, outcome).reports(variant, findings)) {
                  unreported.remove(outcome.keySet());
                }
              });
    }
  }

  private Map<Map<String, String>, Grammar.Variant> of(Use use, int depth) {
    var found = new LinkedHashMap<Map<String, String>, Grammar.Variant>();
    var earlier = outcomes.putIfAbsent(use, Map.of());
    if (earlier != null || depth == Extent.MAX_VARIANTS) {
      return earlier == null ? found : earlier;
    }
    for (Alternative alternative : tree.rules().get(use.rule).alternatives()) {
      Map<String, String> own =
          switch (alternative.variant().returns()) {
            case Grammar.Returns.Nothing _ -> Map.of();
            case Grammar.Returns.Bits _ -> Map.of(use.key, BITS);
            case Grammar.Returns.Text(String text, _) -> Map.of(use.key, Specifiers.in(text));
          };
      Map<Map<String, String>, Grammar.Variant> product = Map.of(own, alternative.variant());
      for (Alternative.Call call : alternative.calls()) {
        product = times(product, of(new Use(call.rule(), call.key()), depth + 1));
      }
      if (found.size() < MAX_OUTCOMES) {
        product.forEach(found::putIfAbsent);
      }
    }
    outcomes.put(use, found);
    return found;
  }

  private static Map<Map<String, String>, Grammar.Variant> times(
      Map<Map<String, String>, Grammar.Variant> outer,
      Map<Map<String, String>, Grammar.Variant> inner) {
    var product = new LinkedHashMap<Map<String, String>, Grammar.Variant>();
    for (var before : outer.entrySet()) {
      if (product.size() < MAX_OUTCOMES) {
        inner.forEach(
            (more, variant) -> {
              var both = new HashMap<>(before.getKey());
              both.putAll(more);
              // A prefix returns nothing, so what follows it is the better example.
              product.putIfAbsent(both, before.getKey().isEmpty() ? variant : before.getValue());
            });
      }
    }
    return product;
  }

  /** One format, filled with one outcome. */
  private static final class Trial implements Specifiers.Sink {
    private final Grammar.Format format;
    private final Map<String, String> outcome;
    private @Nullable String bitsAsText;
    private @Nullable String textAsNumber;

    Trial(Grammar.Format format, Map<String, String> outcome) {
      this.format = format;
      this.outcome = outcome;
    }

    boolean reports(Grammar.Variant variant, Diagnostics findings) {
      Specifiers.expand(format, this);
      if (bitsAsText == null || textAsNumber == null) {
        return false;
      }
      findings.add(
          Diagnostic.at(
                  IsaCode.VALUE_ORDER,
                  format.span(),
                  "the bit field `%s` fills a %%s, and the text `%s` fills a number's specifier"
                      .formatted(bitsAsText, textAsNumber))
              .with(variant.span(), "this variant is garbled")
              .withHelp(
                  "list the values in the order of their specifiers; a variant that needs"
                      + " another order needs another name for one of its rules"));
      return true;
    }

    private String key(int value) {
      return format.values().get(value).key().text();
    }

    @Override
    public void text(String text) {}

    @Override
    public @Nullable String textOf(int value) {
      String specifiers = outcome.get(key(value));
      return BITS.equals(specifiers) ? null : specifiers;
    }

    @Override
    public void fill(int value, char letter, int digits) {
      if (textOf(value) == null && letter == 's') {
        bitsAsText = key(value);
      } else if (textOf(value) != null && "xXdf".indexOf(letter) >= 0) {
        textAsNumber = key(value);
      }
    }
  }
}
