package dev.opwright.generator.llvm;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Control;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Rules;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.generator.text.Identifiers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The back end's proved patterns, as TableGen. One that a {@code Pat} cannot give directly, such as
 * a comparison with its branch, selects a pseudo-instruction.
 */
final class SelectionPatterns {
  private final LlvmTarget target;
  private final Rules rules;
  private final PatternLeaves leaves;

  /** By their sources. Of two with one source, LLVM would only ever take the first. */
  private final Map<String, String> patterns = new LinkedHashMap<>();

  private final Identifiers scope = new Identifiers();

  /** The names, by what follows them. */
  private final Map<String, String> pseudos = new LinkedHashMap<>();

  private final Set<String> others = new LinkedHashSet<>();

  SelectionPatterns(LlvmTarget target, Rules rules) {
    this.target = target;
    this.rules = rules;
    this.leaves = new PatternLeaves(target, rules.abi());
    Control control = rules.control();
    for (Pattern pattern : preferredFirst(rules.computing())) {
      addComputing(pattern);
    }
    for (Pattern test : preferredFirst(rules.branches())) {
      var steps = new ArrayList<>(test.steps());
      if (test.condition() >= 0) {
        steps.addAll(farthest(control.conditions().get(test.condition()).branches()).steps());
      }
      add(Selection.Role.BRANCH, test, test.tree(), steps);
    }
    if (!control.jumps().isEmpty()) {
      add(Selection.Role.JUMP, farthest(control.jumps()));
    }
    if (!control.calls().isEmpty()) {
      add(Selection.Role.CALL, farthest(control.calls()));
    }
    if (control.poppingReturn() instanceof Pattern leave) {
      add(Selection.Role.RETURN, leave);
    }
  }

  List<PatternLeaves.Constant> constants() {
    return leaves.constants();
  }

  /** LLVM takes the first that matches, so those lead that leave its allocator the most freedom. */
  private List<Pattern> preferredFirst(List<Pattern> all) {
    return all.stream()
        .sorted(
            Comparator.comparingInt((Pattern it) -> it.results().size() - it.words())
                .thenComparingInt(it -> -freedom(it))
                .thenComparing(it -> !it.results().isEmpty() && it.tied(0) >= 0)
                .thenComparingInt(it -> it.cost().cycles())
                .thenComparingInt(it -> it.cost().bytes()))
        .toList();
  }

  private int freedom(Pattern pattern) {
    return pattern.ports().stream()
        .mapToInt(it -> Long.bitCount(it.registers() & Abi.maskOf(rules.abi().homes())))
        .min()
        .orElse(Long.SIZE);
  }

  private static Pattern farthest(List<Pattern> transfers) {
    return transfers.stream()
        .max(Comparator.comparingLong(it -> it.destination().most()))
        .orElseThrow();
  }

  private void addComputing(Pattern pattern) {
    Node tree = pattern.tree().op() == Op.COPY ? pattern.tree().left() : pattern.tree();
    // LLVM copies registers without patterns.
    if (tree.op() == Op.INPUT) {
      return;
    }
    Selection.Role role =
        switch (tree.op()) {
          case JUMP -> Selection.Role.INDIRECT_JUMP;
          case CALL -> Selection.Role.INDIRECT_CALL;
          default -> Selection.Role.VALUE;
        };
    if (!add(role, pattern, tree, pattern.steps())) {
      return;
    }
    Node bare = withoutOffset(pattern, tree);
    add(role, pattern, bare, pattern.steps());
    int link = rules.abi().link();
    if (tree.op() == Op.JUMP
        && bare.left().op() == Op.INPUT
        && rules.control().poppingReturn() == null
        && Arrays.stream(pattern.inputs().getFirst().choices()).anyMatch(it -> it == link)) {
      add(Selection.Role.RETURN, pattern);
    }
  }

  /** An address with no offset is one with the offset 0, which LLVM would not see. */
  private static Node withoutOffset(Pattern pattern, Node tree) {
    boolean addresses =
        tree.op().loads() || tree.op() == Op.STORE || tree.op() == Op.JUMP || tree.op() == Op.CALL;
    if (addresses
        && tree.left().op() == Op.ADD
        && tree.left().right().op() == Op.IMMEDIATE
        && pattern.immediates().get(tree.left().right().number()).holds(Node.constant(0))) {
      return tree.with(tree.left().left(), tree.arity() > 1 ? tree.right() : null);
    }
    return tree;
  }

  private void add(Selection.Role role, Pattern pattern) {
    add(role, pattern, pattern.tree(), pattern.steps());
  }

  /** Whether LLVM can say it. */
  private boolean add(Selection.Role role, Pattern pattern, Node tree, List<Step> steps) {
    try {
      NoCounterpart.unless(
          tree.op() != Op.FLOAT || !rules.abi().floats().homes().isEmpty(),
          "its floats lie in the registers of integers");
      NoCounterpart.unless(
          tree.op() != Op.JUMP && tree.op() != Op.CALL || rules.control().shift() == 0,
          "its pointer does not count bytes");
      var selection = new Selection(target, leaves, rules.abi(), role, pattern, tree, steps);
      String source = selection.source();
      if (!patterns.containsKey(source)) {
        String result =
            selection.nested() instanceof String nested
                ? nested
                : selection.selecting(
                    pseudos.computeIfAbsent(
                        selection.pseudo(), _ -> scope.unique("Pseudo" + selection.title())));
        patterns.put(source, result);
        if (role == Selection.Role.CALL) {
          String external = "texternalsym:$target";
          patterns.put(
              source.replace(Selection.CALLEE, external),
              result.replace(Selection.CALLEE, external));
        }
      }
      return true;
    } catch (NoCounterpart lack) {
      others.add(Identifiers.comment(pattern + ", for " + tree + ": " + lack.getMessage()));
      return false;
    }
  }

  String tableGen() {
    var out = new StringBuilder(leaves.tableGen());
    pseudos.forEach((body, name) -> out.append("\ndef %s : %s\n".formatted(name, body)));
    out.append('\n');
    patterns.forEach(
        (source, result) ->
            out.append("def : Pat<%s,\n          %s>;\n".formatted(source, result)));
    out.append(others.isEmpty() ? "" : "\n// Also proved, and left for custom lowering:\n");
    others.forEach(it -> out.append("//   ").append(it).append('\n'));
    return out.toString().strip();
  }
}
