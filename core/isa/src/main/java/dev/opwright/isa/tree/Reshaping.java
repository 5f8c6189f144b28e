package dev.opwright.isa.tree;

import dev.opwright.isa.tree.Branch.Mask;
import dev.opwright.isa.tree.Branch.Pattern;
import dev.opwright.isa.tree.Branch.Rule;
import dev.opwright.isa.tree.Branch.Variant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/** The passes that change the shape of the decision tree, and not what it matches. */
final class Reshaping {
  /** The most bits that one test reads. */
  static final int PIECE = 32;

  private Reshaping() {}

  /** Afterwards shorter variants come first, so nothing is read earlier than it must be. */
  static DecisionTree sort(DecisionTree tree) {
    Comparator<Branch> byLength =
        Comparator.comparingInt(child -> ((Variant) child).alternative().mask().length());
    return tree.rewrite(
        node ->
            node instanceof Rule rule
                ? rule.withChildren(rule.children().stream().sorted(byLength).toList())
                : node);
  }

  /** Afterwards no mask is over 32 bits: a longer one is a chain of pieces. */
  static DecisionTree split(DecisionTree tree) {
    return tree.rewrite(
        node -> node instanceof Mask mask && mask.mask().length() > PIECE ? pieces(mask) : node);
  }

  private static Branch pieces(Mask whole) {
    BitString bits = ((Pattern) whole.children().getFirst()).bits();
    List<Branch> rest = List.of();
    for (int start = (bits.length() - 1) / PIECE * PIECE; start >= 0; start -= PIECE) {
      int count = Math.min(PIECE, bits.length() - start);
      Branch pattern = new Pattern(bits.slice(start, count), rest);
      rest = List.of(new Mask(start, whole.mask().slice(start, count), List.of(pattern)));
    }
    return rest.getFirst();
  }

  /** Afterwards variants are the leaves, below their own tests. */
  static DecisionTree pushDownVariants(DecisionTree tree) {
    return tree.rewrite(
        node ->
            node instanceof Variant variant
                ? above(variant.children().getFirst(), variant.withChildren(List.of()))
                : node);
  }

  private static Branch above(Branch chain, Branch leaf) {
    List<Branch> below = chain.children();
    return chain.withChildren(List.of(below.isEmpty() ? leaf : above(below.getFirst(), leaf)));
  }

  /** Afterwards no two siblings are the same mask or the same pattern. */
  static DecisionTree group(DecisionTree tree) {
    return tree.withRules(
        tree.rules().stream().map(rule -> rule.withChildren(group(rule.children()))).toList());
  }

  private static List<Branch> group(List<Branch> siblings) {
    var alike = new LinkedHashMap<Object, List<Branch>>();
    for (Branch sibling : siblings) {
      Object key =
          switch (sibling) {
            case Mask mask -> mask.mask();
            case Pattern pattern -> pattern.bits();
            case Variant _, Rule _ -> new Object();
          };
      alike.computeIfAbsent(key, _ -> new ArrayList<>()).add(sibling);
    }
    var grouped = new ArrayList<Branch>();
    for (List<Branch> same : alike.values()) {
      var children = new ArrayList<Branch>();
      same.forEach(node -> children.addAll(node.children()));
      grouped.add(same.getFirst().withChildren(group(children)));
    }
    return grouped;
  }

  /** Afterwards a node has one mask at most: what came after it is under its default pattern. */
  static DecisionTree narrowMasks(DecisionTree tree) {
    return tree.rewrite(
        node -> node.children().size() < 2 ? node : node.withChildren(narrow(node.children())));
  }

  private static List<Branch> narrow(List<Branch> siblings) {
    var rest = new ArrayList<Branch>();
    for (Branch sibling : siblings.reversed()) {
      if (sibling instanceof Mask mask && !rest.isEmpty()) {
        var patterns = new ArrayList<>(mask.children());
        patterns.add(new Pattern(BitString.EMPTY, List.copyOf(rest.reversed())));
        rest.clear();
        rest.add(mask.withChildren(patterns));
      } else {
        rest.add(sibling);
      }
    }
    return List.copyOf(rest.reversed());
  }

  /** Afterwards no mask is all zeros: such a test always passes, so its children take its place. */
  static DecisionTree removeUnreachablePatterns(DecisionTree tree) {
    return tree.rewrite(node -> node.withChildren(withoutEmptyMasks(node.children())));
  }

  static List<Branch> withoutEmptyMasks(List<Branch> nodes) {
    var kept = new ArrayList<Branch>();
    for (Branch node : nodes) {
      if (node instanceof Mask mask && mask.mask().isZero()) {
        for (Branch pattern : mask.children()) {
          kept.addAll(pattern.children());
        }
      } else {
        kept.add(node);
      }
    }
    return kept;
  }
}
