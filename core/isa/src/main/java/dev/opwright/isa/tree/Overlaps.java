package dev.opwright.isa.tree;

import java.util.Iterator;
import java.util.List;

/** What DetectAmbiguous found out about variants that share bits. Its comparisons are exact. */
public final class Overlaps {
  public static final Overlaps NONE =
      new Overlaps(new DecisionTree(List.of(), List.of(), List.of()));

  private final DecisionTree tree;
  private final boolean mayRunTogether;

  public Overlaps(DecisionTree tree) {
    this.tree = tree;
    boolean found = false;
    for (Branch.Rule rule : tree.rules()) {
      for (var entry : rule.narrower().entrySet()) {
        Alternative wider = rule.alternatives().get(entry.getKey());
        for (int other : entry.getValue()) {
          found |= rule.alternatives().get(other).mask().length() > wider.mask().length();
        }
      }
    }
    this.mayRunTogether = found;
  }

  /** Whether an instruction can be the start of a longer one. */
  public boolean mayRunTogether() {
    return mayRunTogether;
  }

  /** Whether one of a form's variants gives way to another. {@code choices} name the form. */
  public boolean mayBeShadowed(List<Integer> choices) {
    Iterator<Integer> rest = choices.iterator();
    return !tree.roots().isEmpty() && givesWay(tree.roots().get(rest.next()).rule(), rest);
  }

  /** The bytes of the longest instruction that a form gives way to; 0 if there is none. */
  public int lookahead(List<Integer> choices) {
    int bits = 0;
    if (!tree.roots().isEmpty()) {
      Branch.Rule rule = tree.rules().get(tree.roots().get(choices.get(0)).rule());
      for (int other : rule.narrower().getOrDefault(choices.get(1), List.of())) {
        bits = Math.max(bits, rule.alternatives().get(other).mask().length());
      }
    }
    return Math.ceilDiv(bits, 8);
  }

  private boolean givesWay(int index, Iterator<Integer> choices) {
    Branch.Rule rule = tree.rules().get(index);
    int chosen = choices.next();
    boolean found = rule.narrower().containsKey(chosen);
    for (Alternative.Call call : rule.alternatives().get(chosen).calls()) {
      found = found || givesWay(call.rule(), choices);
    }
    return found;
  }
}
