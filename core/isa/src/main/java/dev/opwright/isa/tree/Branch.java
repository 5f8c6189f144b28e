package dev.opwright.isa.tree;

import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.passes.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A node of a rule's decision tree. Children are tried in order, and the first to match wins. */
public sealed interface Branch extends Node<Branch> {
  @Override
  List<Branch> children();

  /** One line of a dump. */
  String label();

  /**
   * Nodes in the order in which they are tried, with what is under each default after its mask.
   * Such chains can be too long for recursion.
   */
  static List<Branch> steps(List<Branch> nodes) {
    var steps = new ArrayList<Branch>();
    var pending = new ArrayDeque<>(nodes);
    while (pending.poll() instanceof Branch node) {
      List<Branch> below = node.children();
      if (node instanceof Mask && below.getLast() instanceof Pattern last && last.isDefault()) {
        steps.add(node.withChildren(below.subList(0, below.size() - 1)));
        for (Branch rest : last.children().reversed()) {
          pending.push(rest);
        }
      } else {
        steps.add(node);
      }
    }
    return steps;
  }

  /** The variants below some nodes, in the order in which they are tried. */
  static List<Alternative> variants(List<Branch> nodes) {
    var found = new ArrayList<Alternative>();
    var pending = new ArrayDeque<>(nodes);
    while (pending.poll() instanceof Branch node) {
      if (node instanceof Variant leaf) {
        found.add(leaf.alternative());
      }
      for (int at = node.children().size() - 1; at >= 0; at--) {
        pending.push(node.children().get(at));
      }
    }
    return found;
  }

  /**
   * The top of one rule's tree.
   *
   * @param narrower for each variant that gives way to others, their indexes
   */
  record Rule(
      Grammar.Rule source,
      List<Alternative> alternatives,
      List<Branch> children,
      Map<Integer, List<Integer>> narrower)
      implements Branch {
    @Override
    public Rule withChildren(List<Branch> others) {
      return new Rule(source, alternatives, others, narrower);
    }

    @Override
    public String label() {
      return "rule " + String.join(", ", source.names().stream().map(Grammar.Name::text).toList());
    }
  }

  /** Reads the bits under a mask, from an offset; its children are patterns. */
  record Mask(int offset, BitString mask, List<Branch> children) implements Branch {
    public int end() {
      return offset + mask.length();
    }

    @Override
    public Mask withChildren(List<Branch> others) {
      return new Mask(offset, mask, others);
    }

    @Override
    public String label() {
      return "mask " + mask + (offset == 0 ? "" : " at " + offset);
    }
  }

  /** Matches if the bits of the mask above are these. The empty pattern matches anything. */
  record Pattern(BitString bits, List<Branch> children) implements Branch {
    public boolean isDefault() {
      return bits.length() == 0;
    }

    @Override
    public Pattern withChildren(List<Branch> others) {
      return new Pattern(bits, others);
    }

    @Override
    public String label() {
      return isDefault() ? "default" : "pattern " + bits;
    }
  }

  /** Matches if the variant's guard holds and its subrules match. */
  record Variant(Alternative alternative, List<Branch> children) implements Branch {
    @Override
    public Variant withChildren(List<Branch> others) {
      return new Variant(alternative, others);
    }

    @Override
    public String label() {
      var text = new StringBuilder("variant ").append(alternative.variant().label());
      alternative.calls().forEach(call -> text.append(' ').append(call));
      Grammar.Guard guard = alternative.variant().guard();
      if (!guard.formula().equals(Exprs.TRUE)) {
        text.append(" where ");
        text.append(BehaviourText.of(guard.formula(), at -> "@" + guard.fields().get(at)));
      }
      return text.toString();
    }
  }
}
