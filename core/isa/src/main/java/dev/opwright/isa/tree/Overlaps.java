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
