package dev.opwright.isa.tree;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.logic.Diagrams;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.model.IsaCode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Reports variants that match the same bytes. Afterwards a variant that lies strictly inside
 * another is tried before it, and fallbacks are tried last.
 */
final class Ambiguity {
  /** The most pairs of variants whose constants agree that are compared in full. */
  private static final int MAX_PAIRS = 2_000_000;

  private final Diagnostics findings;
  private final Pipeline.Settings settings;

  Ambiguity(Diagnostics findings, Pipeline.Settings settings) {
    this.findings = findings;
    this.settings = settings;
  }

  DecisionTree detect(DecisionTree tree) {
    var acceptance = new MatchedBits(tree);
    var rules = new ArrayList<Branch.Rule>();
    for (Branch.Rule rule : tree.rules()) {
      try {
        rules.add(new RuleCheck(rule, acceptance).ordered());
      } catch (Gates.TooHard _) {
        findings.add(
            IsaCode.TOO_COMPLEX.at(
                rule.source().names().getFirst().span(),
                "the variants of `" + rule.source().name() + "` are too complex to tell apart",
                "tell them apart by constant bits, or use simpler `where` conditions"));
        return tree;
      }
    }
    return tree.withRules(rules);
  }

  private final class RuleCheck {
    private final Branch.Rule rule;
    private final MatchedBits acceptance;
    private final Map<Alternative, Integer> accepted = new IdentityHashMap<>();
    private final Map<Integer, List<Integer>> narrower = new HashMap<>();
    private final Map<Integer, Integer> layers = new HashMap<>();
    private final BitSet reported = new BitSet();
    private int pairs;

    RuleCheck(Branch.Rule rule, MatchedBits acceptance) {
      this.rule = rule;
      this.acceptance = acceptance;
    }

    Branch.Rule ordered() {
      var byMask = new LinkedHashMap<BitString, List<Alternative>>();
      for (Alternative alternative : rule.alternatives()) {
        byMask.computeIfAbsent(alternative.mask(), _ -> new ArrayList<>()).add(alternative);
      }
      var groups = new ArrayList<>(byMask.values());
      for (int first = 0; first < groups.size(); first++) {
        for (int second = first; second < groups.size(); second++) {
          join(groups.get(first), groups.get(second), first == second);
        }
      }
      var used = new TreeSet<Integer>();
      rule.alternatives().forEach(alternative -> used.add(layer(alternative.index())));
      if (used.size() < 2) {
        return rule;
      }
      var children = new ArrayList<Branch>();
      used.forEach(layer -> children.addAll(only(layer, rule.children())));
      return new Branch.Rule(rule.source(), rule.alternatives(), children, Map.copyOf(narrower));
    }

    /** Compares the variants of two masks that agree under the bits common to both. */
    private void join(List<Alternative> left, List<Alternative> right, boolean same) {
      BitString common = left.getFirst().mask().and(right.getFirst().mask());
      var byPattern = new HashMap<BitString, List<Alternative>>();
      for (Alternative one : left) {
        byPattern.computeIfAbsent(one.pattern().and(common), _ -> new ArrayList<>()).add(one);
      }
      for (Alternative other : right) {
        for (Alternative one : byPattern.getOrDefault(other.pattern().and(common), List.of())) {
          if (reported.get(other.index()) || (same && one.index() >= other.index())) {
            break;
          }
          compare(
              one.index() < other.index() ? one : other, one.index() < other.index() ? other : one);
        }
      }
    }

    private void compare(Alternative earlier, Alternative later) {
      if (++pairs > MAX_PAIRS) {
        throw new Gates.TooHard();
      }
      long firstModes = earlier.variant().guard().modes();
      long secondModes = later.variant().guard().modes();
      long bothModes = firstModes & secondModes;
      if (bothModes == 0) {
        return;
      } else if (earlier.variant().fallback() != later.variant().fallback()) {
        boolean earlierYields = earlier.variant().fallback();
        order(earlierYields ? later : earlier, earlierYields ? earlier : later);
        return;
      }
      int first = accepted.computeIfAbsent(earlier, acceptance::of);
      int second = accepted.computeIfAbsent(later, acceptance::of);
      int both = acceptance.sets.and(first, second);
      if (both == Diagrams.NONE) {
        return;
      }
      boolean firstInside = both == first && bothModes == firstModes;
      if (settings.narrowerWins() && firstInside != (both == second && bothModes == secondModes)) {
        order(firstInside ? earlier : later, firstInside ? later : earlier);
      } else if (!reported.get(later.index())) {
        reported.set(later.index());
        report(earlier, later, acceptance.sets.example(both));
      }
    }

    private void order(Alternative before, Alternative after) {
      narrower.computeIfAbsent(after.index(), _ -> new ArrayList<>()).add(before.index());
    }

    /** Variants of one layer never overlap, and each layer is tried before the next. */
    private int layer(int index) {
      Integer layer = layers.get(index);
      if (layer == null) {
        layer = 0;
        for (int inside : narrower.getOrDefault(index, List.of())) {
          layer = Math.max(layer, layer(inside) + 1);
        }
        layers.put(index, layer);
      }
      return layer;
    }

    private List<Branch> only(int layer, List<Branch> siblings) {
      var kept = new ArrayList<Branch>();
      for (Branch node : siblings) {
        List<Branch> below = only(layer, node.children());
        if (node instanceof Branch.Variant leaf
            ? layer(leaf.alternative().index()) == layer
            : !below.isEmpty()) {
          kept.add(node.withChildren(below));
        }
      }
      return kept;
    }

    private void report(Alternative earlier, Alternative later, BitSet example) {
      int length = Math.max(earlier.mask().length(), later.mask().length());
      String message =
          "%s overlaps %s: %s match both"
              .formatted(
                  later.variant().label(),
                  earlier.variant().label(),
                  describe(example, Math.max(length, example.length())));
      findings.add(
          Diagnostic.at(IsaCode.OVERLAP, later.variant().span(), message)
              .with(earlier.variant().span(), "the other variant")
              .withHelp(
                  settings.narrowerWins()
                          && earlier.mask().length() != later.mask().length()
                          && earlier.mask().value().bitCount() == later.mask().value().bitCount()
                      ? "change the bits of one; if the state decides between them, declare a"
                          + " `mode` and name it in a `where`"
                      : settings.narrowerWins()
                          ? "change the bits of one, or exclude the common cases with `where`"
                          : "change the bits of one of them"));
    }
  }

  private static String describe(BitSet example, int length) {
    boolean wholeBytes = length % 8 == 0 && length > 0;
    var text = new StringBuilder(wholeBytes ? "the bytes" : "the bits");
    for (int start = 0; start < length; start += 8) {
      var bits = new StringBuilder();
      for (int at = start; at < Math.min(length, start + 8); at++) {
        bits.append(example.get(at) ? '1' : '0');
      }
      text.append(' ');
      text.append(wholeBytes ? "%02X".formatted(Integer.parseInt(bits.toString(), 2)) : bits);
    }
    return text.toString();
  }
}
