package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Derives the patterns of what computes, loads, stores and compares. */
final class Computations {
  private static final int MAX_ORDERS = 16;

  private final Abi abi;
  private final Memory data;
  private final Proofs proofs;
  private final Recognizer recognizer;
  private final List<Opcode> setters;

  /** The setters that only put constants in flags, such as one that clears the carry. */
  private final List<Opcode> presets;

  Computations(Abi abi, Memory data, List<Opcode> opcodes, int fieldCount, Proofs proofs) {
    this.proofs = proofs;
    this.abi = abi;
    this.data = data;
    this.recognizer = new Recognizer(abi.bits(), fieldCount, proofs);
    this.setters = opcodes.stream().filter(Computations::setsState).toList();
    this.presets =
        setters.stream()
            .filter(it -> it.effects().results().isEmpty() && !it.effects().mayTrap())
            .filter(
                it ->
                    it.effects().writes().values().stream().allMatch(Expr.Const.class::isInstance))
            .toList();
  }

  /** Whether it leaves something in flags, or in registers such as the halves of a product. */
  private static boolean setsState(Opcode opcode) {
    Effects effects = opcode.effects();
    List<Integer> results = effects.results();
    return effects.goesStraightOn()
        && !effects.touchesMemory()
        && results.size() < effects.writes().size()
        && (results.isEmpty() || results.size() == 1 && results.getFirst() < Fields.LATE);
  }

  /** The patterns of an opcode that does not jump. */
  List<Pattern> of(Opcode opcode) {
    Effects effects = opcode.effects();
    List<Integer> results = effects.results();
    if (effects.store() instanceof Effects.Access store) {
      return results.isEmpty() && effects.load() == null && !effects.mayTrap()
          ? stores(opcode, store)
          : List.of();
    }
    if (results.size() != 1) {
      return List.of();
    }
    int result = results.getFirst();
    Expr value = Objects.requireNonNull(effects.writes().get(result));
    if (effects.load() != null && !Fields.in(value).get(Fields.LOADED)) {
      return List.of(); // A device would see the load.
    }
    if (readsOnlyState(value) && !effects.mayTrap()) {
      Pattern reader = new PatternBuilder(opcode, proofs).pattern(Node.constant(0), result);
      return afterSetters(value, reader, true);
    }
    var found = new ArrayList<>(values(opcode, value, result));
    for (Opcode preset : readsState(value) ? presets : List.<Opcode>of()) {
      Expr settled = preset.effects().after(value);
      if (!readsState(settled)) {
        Pattern first = new PatternBuilder(preset, proofs).pattern(Node.constant(0), -1);
        values(opcode, settled, result).forEach(pattern -> found.add(pattern.after(first)));
      }
    }
    return found;
  }

  private List<Pattern> values(Opcode opcode, Expr value, int result) {
    Effects effects = opcode.effects();
    var leaves = new PatternBuilder(opcode, proofs);
    Node tree = new FormulaTrees(abi.bits(), leaves, effects.load()).low(value);
    if (effects.load() instanceof Effects.Access load && load.memory() != data) {
      tree =
          tree == null || tree.op() != Op.LOAD
              ? null
              : Node.sized(
                  Op.LOAD, Node.inSpace(tree.number(), load.memory().index()), tree.left());
    }
    var found = new ArrayList<Pattern>();
    if (tree != null
        && !effects.mayTrap()
        && Node.BOTTOM_UP.nodes(tree).stream().filter(it -> it.op().loads()).count()
            == (effects.load() == null ? 0 : 1)) {
      found.add(leaves.pattern(tree.op() == Op.INPUT ? Node.of(Op.COPY, tree) : tree, result));
    }
    for (var finding : recognizer.recognize(opcode, value)) {
      found.add(finding.leaves().pattern(finding.tree(), result));
    }

    return inAllOrders(found);
  }

  private List<Pattern> stores(Opcode opcode, Effects.Access store) {
    var leaves = new PatternBuilder(opcode, proofs);
    var shapes = new FormulaTrees(abi.bits(), leaves, null);
    int width = store.value().width();
    Node address = shapes.address(store.address(), width / store.memory().cellBits() - 1);
    Node value = shapes.low(store.value());
    if (address == null || value == null || width > abi.bits()) {
      return List.of();
    }
    Node tree =
        store.memory() == data
            ? Node.store(width, address, value)
            : Node.store(Node.inSpace(width, store.memory().index()), address, value);
    return inAllOrders(List.of(leaves.pattern(tree, -1)));
  }

  /**
   * The patterns that end in an opcode, by what its condition compares.
   *
   * @param label what goes into the slot of the target, if the opcode has one
   */
  List<Pattern> tests(Opcode opcode, Expr condition, Map<Integer, Step.Filler> label) {
    if (opcode.effects().mayTrap() || label.keySet().stream().anyMatch(Fields.in(condition)::get)) {
      return List.of();
    }
    var found = new ArrayList<Pattern>();
    var leaves = new PatternBuilder(opcode, proofs, label);
    if (readsOnlyState(condition)) {
      found.addAll(afterSetters(condition, leaves.pattern(Node.constant(0), -1), false));
    } else if (new FormulaTrees(abi.bits(), leaves, null).low(condition) instanceof Node tree) {
      found.add(leaves.pattern(tree, -1));
    }
    for (var finding : recognizer.recognize(opcode, condition)) {
      label.forEach(finding.leaves()::fill);
      found.add(finding.leaves().pattern(finding.tree(), -1));
    }
    return inAllOrders(found.stream().filter(it -> it.tree().op().compares()).toList());
  }

  private static boolean readsState(Expr formula) {
    return Fields.in(formula).length() > Fields.STATE;
  }

  private static boolean readsOnlyState(Expr formula) {
    return Fields.in(formula).nextSetBit(0) >= Fields.STATE;
  }

  /** Pairs what reads state with each opcode that makes that state mean something. */
  private List<Pattern> afterSetters(Expr formula, Pattern reader, boolean givesValue) {
    var found = new ArrayList<Pattern>();
    for (Opcode setter : setters) {
      int result = setter.effects().results().stream().findFirst().orElse(-1);
      if (givesValue && result >= 0) {
        continue;
      }
      for (var finding : recognizer.recognize(setter, setter.effects().after(formula))) {

        Pattern first = finding.leaves().pattern(finding.tree(), result);
        Pattern pair = first.then(reader.steps(), reader.cost());
        found.add(givesValue ? pair.withResult(reader.result()) : pair);
      }
    }
    return givesValue ? inAllOrders(found) : found;
  }

  /** Adds the orders of commuting operands, so that matching never has to go back. */
  static List<Pattern> inAllOrders(List<Pattern> patterns) {
    var distinct = new LinkedHashMap<String, Pattern>();
    for (Pattern pattern : patterns) {
      for (Node tree : Node.BOTTOM_UP.convert(pattern.tree(), Computations::orders)) {
        distinct.putIfAbsent(tree + " " + pattern.identity(), pattern.withTree(tree));
      }
    }
    return List.copyOf(distinct.values());
  }

  private static List<Node> orders(Node tree, List<List<Node>> operands) {
    if (tree.arity() == 0) {
      return List.of(tree);
    }
    var found = new ArrayList<Node>();
    for (Node left : operands.getFirst()) {
      if (tree.arity() == 1) {
        found.add(tree.with(left, null));
        continue;
      }
      for (Node right : operands.getLast()) {
        // Programs have their constants on the right.
        boolean swaps = tree.op().commutes();
        if (!swaps || !isFixed(left)) {
          found.add(tree.with(left, right));
        }
        if (swaps && !isFixed(right)) {
          found.add(tree.with(right, left));
        }
      }
    }
    return found.subList(0, Math.min(found.size(), MAX_ORDERS));
  }

  private static boolean isFixed(Node leaf) {
    return leaf.isConstant() || leaf.op() == Op.IMMEDIATE;
  }
}
