package dev.opwright.isa.tree;

import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.passes.Node;
import java.util.List;
import java.util.Map;

/** A node of a rule's decision tree. Children are tried in order, and the first to match wins. */
public sealed interface Branch extends Node<Branch> {
  @Override
  List<Branch> children();

  /** One line of a dump. */
  String label();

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
    @Override
    public Pattern withChildren(List<Branch> others) {
      return new Pattern(bits, others);
    }

    @Override
    public String label() {
      return bits.length() == 0 ? "default" : "pattern " + bits;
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
