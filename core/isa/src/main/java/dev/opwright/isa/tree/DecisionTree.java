package dev.opwright.isa.tree;

import dev.opwright.passes.PostWalk;
import dev.opwright.passes.Rewrite;
import dev.opwright.passes.Tree;
import dev.opwright.passes.Walk;
import java.util.ArrayList;
import java.util.List;

/** One tree of tests per rule. Calls name rules by their position here. */
public record DecisionTree(
    List<Grammar.Call> roots, List<Branch.Rule> rules, List<Grammar.Format> formats) {
  static final Tree<Branch> BRANCHES = Tree.ofNodes();
  static final PostWalk<Branch> BOTTOM_UP = Walk.post(BRANCHES);

  /** The variants of a rule, in the order in which its tree tries them. */
  public List<Alternative> inOrder(int rule) {
    return Branch.variants(rules.get(rule).children());
  }

  /** The position of the rule of this name. */
  public int indexOf(String name) {
    return rules.stream().map(rule -> rule.source().name()).toList().indexOf(name);
  }

  DecisionTree withRules(List<Branch.Rule> others) {
    return new DecisionTree(roots, List.copyOf(others), formats);
  }

  /** Applies a rewrite to every node, children first. */
  DecisionTree rewrite(Rewrite<Branch> rewrite) {
    var changed = new ArrayList<Branch.Rule>();
    for (Branch.Rule rule : rules) {
      changed.add((Branch.Rule) BOTTOM_UP.rewrite(rule, rewrite));
    }
    return withRules(changed);
  }
}
