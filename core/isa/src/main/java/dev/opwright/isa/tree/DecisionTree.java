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

  /** A variant that a form has, under the key of its call and from a bit of the instruction. */
  public record Chosen(int rule, Alternative alternative, String key, int start) {
    public int end() {
      return start + alternative.mask().length();
    }
  }

  /** The variants that some choices name: after a root, one for it and for each subrule in turn. */
  public List<Chosen> chosen(List<Integer> choices) {
    var chosen = new ArrayList<Chosen>();
    Grammar.Call root = roots.get(choices.getFirst());
    choose(root.rule(), root.name().text(), 0, choices, chosen);
    return chosen;
  }

  private void choose(int rule, String key, int start, List<Integer> choices, List<Chosen> chosen) {
    Alternative alternative = rules.get(rule).alternatives().get(choices.get(chosen.size() + 1));
    chosen.add(new Chosen(rule, alternative, key, start));
    for (Alternative.Call call : alternative.calls()) {
      choose(call.rule(), call.key(), start + call.offset(), choices, chosen);
    }
  }

  /** The variants that are tried before one because they share bits with it. */
  public List<Alternative> narrower(int rule, Alternative variant) {
    var found = new ArrayList<Alternative>();
    for (int other : rules.get(rule).narrower().getOrDefault(variant.index(), List.of())) {
      found.add(rules.get(rule).alternatives().get(other));
    }
    return found;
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
