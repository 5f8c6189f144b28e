package dev.opwright.isa.tree;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Compares the formats with the key sets that decoding can give. */
record FormatReach(Diagnostics findings) {
  /** The most key sets that are formed before the check gives up. */
  private static final int MAX_SETS = 200_000;

  private static final int MAX_LISTED = 10;

  /** A rule under the name that its caller uses, which is the key that it stores. */
  private record Use(int rule, String key) {}

  void detect(DecisionTree tree) {
    if (tree.formats().isEmpty() || tree.roots().isEmpty()) {
      return;
    }
    Span rootPlace = tree.roots().getFirst().name().span();
    var keySets = new LinkedHashMap<Use, Set<Set<String>>>();
    tree.roots().forEach(root -> keySets.put(useOf(root), new LinkedHashSet<>()));
    if (!solve(tree, keySets)) {
      findings.add(
          IsaCode.TOO_COMPLEX.at(
              rootPlace,
              "the rules give over " + MAX_SETS + " sets of values",
              "let every variant of a subrule return a value, if only an empty string"));
      return;
    }
    var reachable = new LinkedHashSet<Set<String>>();
    tree.roots().forEach(root -> reachable.addAll(keySets.getOrDefault(useOf(root), Set.of())));
    var missing = new LinkedHashSet<>(reachable);
    for (Grammar.Format format : tree.formats()) {
      missing.remove(format.keySet());
      if (!reachable.contains(format.keySet())) {
        findings.add(
            IsaCode.FORMAT.at(
                format.span(),
                "no instruction has exactly these values",
                "a format must list every value that its instructions return"));
      }
    }
    missing.remove(Set.of());
    if (!missing.isEmpty()) {
      String listed =
          missing.stream()
              .limit(MAX_LISTED)
              .map(keys -> new TreeSet<>(keys).toString())
              .collect(Collectors.joining(", "));
      findings.add(
          IsaCode.MISSING_FORMAT.at(
              rootPlace,
              "no format has the values " + listed,
              "such instructions print as N/A; add a format for each set"));
    }
  }

  private static Use useOf(Grammar.Call root) {
    return new Use(root.rule(), root.name().text());
  }

  /** Grows every use's key sets to a fixed point, so that recursive rules work. */
  private static boolean solve(DecisionTree tree, Map<Use, Set<Set<String>>> keySets) {
    var sizes = new HashMap<Use, Integer>();
    for (boolean changed = true; changed; ) {
      int uses = keySets.size();
      changed = false;
      for (Use use : new ArrayList<>(keySets.keySet()).reversed()) {
        var sets = new LinkedHashSet<Set<String>>();
        for (Alternative alternative : tree.rules().get(use.rule).alternatives()) {
          sets.addAll(setsOf(alternative, use.key, keySets));
          if (sets.size() > MAX_SETS) {
            return false;
          }
        }
        keySets.put(use, sets);
        changed |= !Integer.valueOf(sets.size()).equals(sizes.put(use, sets.size()));
      }
      changed |= keySets.size() > uses;
    }
    return true;
  }

  private static Set<Set<String>> setsOf(
      Alternative alternative, String key, Map<Use, Set<Set<String>>> keySets) {
    boolean returns = !(alternative.variant().returns() instanceof Grammar.Returns.Nothing);
    Set<Set<String>> sets = Set.of(returns ? Set.of(key) : Set.of());
    for (Alternative.Call call : alternative.calls()) {
      var added = keySets.computeIfAbsent(new Use(call.rule(), call.key()), _ -> Set.of());
      var product = new LinkedHashSet<Set<String>>();
      for (Set<String> before : sets) {
        for (Set<String> more : product.size() > MAX_SETS ? List.<Set<String>>of() : added) {
          var union = new HashSet<>(before);
          union.addAll(more);
          product.add(union);
        }
      }
      sets = product;
    }
    return sets;
  }
}
