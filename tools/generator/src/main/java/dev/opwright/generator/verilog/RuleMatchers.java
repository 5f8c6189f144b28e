package dev.opwright.generator.verilog;

import dev.opwright.generator.source.Block;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Dispatch;
import dev.opwright.isa.tree.Grammar;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes the decision tree. Hardware has no calls, so a rule gets a variable for each place where
 * it is used, which holds the variant that matches there, from 1.
 */
final class RuleMatchers {
  /**
   * A rule at one place.
   *
   * @param gathered the stored bits that it reads; if empty, it reads from {@code offset} on
   */
  record Use(int rule, int offset, List<Integer> gathered) {
    Use(int root) {
      this(root, 0, List.of());
    }

    int stored(int at) {
      return gathered.isEmpty() ? offset + at : gathered.get(offset + at);
    }

    IntStream stored(BitField field) {
      return IntStream.range(0, field.width()).map(at -> stored(field.position(at)));
    }

    Use inner(Alternative.Call call) {
      return call.gathered() instanceof BitField bits
          ? new Use(call.rule(), 0, stored(bits).boxed().toList())
          : new Use(call.rule(), offset + call.offset(), gathered);
    }
  }

  final Block declarations = new Block();

  /** Each variable is assigned before those that read it. */
  final Block assignments = new Block();

  private final DecisionTree tree;
  private final FetchedSignal signal;
  private final FormulaSteps steps;
  private final Map<Use, String> variables = new HashMap<>();
  private final Set<String> names = new HashSet<>();

  RuleMatchers(DecisionTree tree, FetchedSignal signal, FormulaSteps steps) {
    this.tree = tree;
    this.signal = signal;
    this.steps = steps;
  }

  int width(Use use) {
    return Syntax.bitsFor(tree.rules().get(use.rule).alternatives().size());
  }

  String variable(Use use) {
    String name = variables.get(use);
    if (name == null) {
      name = "rule_" + Syntax.suffix(tree.rules().get(use.rule).source().name(), names);
      variables.put(use, name);
      Block body = write(Dispatch.of(tree, use.rule), use, name);
      declarations.add("reg " + Syntax.range(width(use)) + " " + name + ";");
      assignments.add(name + " = " + Syntax.decimal(width(use), 0) + ";").add(body);
    }
    return name;
  }

  /** The last assignment wins, so the node that is tried first is written last. */
  private Block write(Dispatch top, Use use, String name) {
    var chain = new ArrayList<Dispatch>();
    for (Dispatch node = top; node != Dispatch.Failure.INSTANCE; node = node.otherwise()) {
      chain.add(node);
    }
    var code = new Block();
    for (Dispatch node : chain.reversed()) {
      switch (node) {
        case Dispatch.Leaf leaf -> code.add(leaf(leaf.variant(), use, name));
        case Dispatch.Table table -> code.add(table(table, use, name));
        case Dispatch.Test(int offset, int width, int mask, int pattern, Dispatch then, _) -> {
          String test = masked(use, offset, width, mask) + " == " + label(pattern, mask);
          code.add(Syntax.statement("if (" + test + ")", write(then, use, name)));
        }
        case Dispatch.Failure _ -> {}
      }
    }
    return code;
  }

  private Block table(Dispatch.Table table, Use use, String name) {
    if (table.mask == 0) {
      return write(table.at(0), use, name);
    }
    var arms = new Block();
    for (List<Integer> values : table.groups()) {
      String labels =
          values.stream().map(it -> label(it, table.mask)).collect(Collectors.joining(", "));
      arms.add(Syntax.statement(labels + ":", write(table.at(values.getFirst()), use, name)));
    }
    return Block.of("case (" + masked(use, table.offset, table.width, table.mask) + ")")
        .indented(arms.add("default: ;"))
        .add("endcase");
  }

  private Block leaf(Alternative variant, Use use, String name) {
    var conditions = new ArrayList<String>();
    Grammar.Guard guard = variant.variant().guard();
    if (!Exprs.is(guard.formula(), 1)) {
      conditions.add(
          steps.value(guard.formula(), slot -> signal.read(use.stored(guard.fields().get(slot)))));
    }
    variant.calls().forEach(call -> conditions.add("(|" + variable(use.inner(call)) + ")"));
    Block found = Block.of(name + " = " + Syntax.decimal(width(use), variant.index() + 1L) + ";");
    return conditions.isEmpty()
        ? found
        : Syntax.statement("if (" + String.join(" && ", conditions) + ")", found);
  }

  /** Of {@code width} bits from an offset, those under a mask. */
  private String masked(Use use, int offset, int width, int mask) {
    return signal.read(
        IntStream.range(0, width)
            .filter(at -> (mask >>> width - 1 - at & 1) != 0)
            .map(at -> use.stored(offset + at)));
  }

  private static String label(int bits, int mask) {
    return Syntax.hex(Integer.bitCount(mask), Integer.toUnsignedLong(Integer.compress(bits, mask)));
  }
}
