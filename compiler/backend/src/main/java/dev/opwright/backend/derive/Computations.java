package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Derives the patterns of what computes, loads, stores and compares. */
final class Computations {
  private static final int MAX_ORDERS = 16;

  /**
   * The opcodes that go straight on, also each after what sets or clears the flag that it reads.
   */
  final List<Opcode> straight = new ArrayList<>();

  private final Survey survey;
  private final int bits;
  private final Proofs proofs;
  private final Recognizer recognizer;
  private final List<Opcode> setters;
  private final BitSet carried = new BitSet();

  Computations(Survey survey, List<Opcode> opcodes, int fieldCount, Proofs proofs) {
    this.survey = survey;
    this.bits = survey.bits;
    this.proofs = proofs;
    this.recognizer = new Recognizer(bits, survey.data, fieldCount, proofs);
    List<Opcode> plain = opcodes.stream().filter(it -> it.effects().goesStraightOn()).toList();
    Map<List<Long>, Pattern> presets = presets(plain);
    for (Opcode opcode : plain) {
      straight.add(opcode);
      var flags = new BitSet();
      Effects effects = opcode.effects();
      effects.results().forEach(it -> Fields.collect(effects.written(it), flags));
      effects.stores().forEach(it -> Fields.collect(it.value(), flags));
      int flag = flags.nextSetBit(Fields.FLAG);
      if (flag >= 0
          && flag == flags.length() - 1
          && flags.previousSetBit(Fields.FLAG - 1) >= 0
          && flags.cardinality() > 2) {
        carried.set(flag);
      }
      for (long value = 0; value < 2 && flag == flags.length() - 1; value++) {
        if (presets.get(List.of((long) flag, value)) instanceof Pattern first) {
          straight.add(opcode.after(first, flag, Exprs.constant(1, value)));
        }
      }
    }
    setters = straight.stream().filter(Computations::setsState).toList();
  }

  /** By a flag and a value, the cheapest opcode that gives it that value and changes only flags. */
  private Map<List<Long>, Pattern> presets(List<Opcode> opcodes) {
    var presets = new HashMap<List<Long>, Pattern>();
    for (Opcode opcode : opcodes) {
      Effects effects = opcode.effects();
      if (effects.results().isEmpty()
          && !effects.touchesMemory()
          && !effects.mayTrap()
          && opcode.addresses().isEmpty()) {
        effects
            .writes()
            .forEach(
                (field, value) -> {
                  if (Fields.isFlag(field) && value instanceof Expr.Const known) {
                    presets.merge(
                        List.of((long) field, known.value()),
                        new PatternBuilder(opcode, proofs).plain(),
                        (old, other) -> other.cost().rank() < old.cost().rank() ? other : old);
                  }
                });
      }
    }
    return presets;
  }

  /** Whether it leaves something in flags, or in registers such as the halves of a product. */
  private static boolean setsState(Opcode opcode) {
    Effects effects = opcode.effects();
    return effects.stores().isEmpty()
        && effects.loads().size() <= 1
        && effects.results().size() <= 1
        && effects.results().size() < effects.writes().size();
  }

  private FormulaTrees trees(PatternBuilder leaves) {
    return new FormulaTrees(bits, survey.data, leaves);
  }

  /** The patterns of an opcode that does not jump. */
  List<Pattern> of(Opcode opcode) {
    Effects effects = opcode.effects();
    if (effects.loads().size() > 1 || effects.stores().size() > 1 || effects.results().size() > 3) {
      return List.of();
    }
    var found = new ArrayList<Pattern>();
    if (!effects.stores().isEmpty()) {
      var leaves = new PatternBuilder(opcode, proofs);
      if (!effects.mayTrap()
          && trees(leaves).store(effects.stores().getFirst()) instanceof Node tree) {
        add(found, leaves, tree, List.of());
      }
      // A store that also gives a value, such as an exchange, is for a programmer to choose.
      found.removeIf(
          it -> it.results().size() > (it.stride() == null ? 0 : it.stride().results().size()));
      return inAllOrders(found);
    }
    for (int result : effects.results()) {
      Expr value = effects.written(result);
      if (value.width() != bits) {
        continue;
      } else if (Fields.in(value).nextSetBit(0) >= Fields.STATE && !effects.mayTrap()) {
        found.addAll(
            afterSetters(
                value,
                new PatternBuilder(opcode, proofs).pattern(Node.constant(0), List.of(result))));
        continue;
      }
      var leaves = new PatternBuilder(opcode, proofs);
      if (!effects.mayTrap() && trees(leaves).low(value) instanceof Node tree) {
        add(found, leaves, tree.op() == Op.INPUT ? Node.of(Op.COPY, tree) : tree, List.of(result));
      }
      for (var finding : recognizer.recognize(opcode, value)) {
        add(found, finding.leaves(), finding.tree(), List.of(result));
      }
    }
    if (effects.results().size() == 2 && !effects.mayTrap()) {
      doubles(opcode, effects.results(), found);
      doubles(opcode, effects.results().reversed(), found);
    }
    return inAllOrders(found);
  }

  /** A constant of two words, or a whole product. */
  private void doubles(Opcode opcode, List<Integer> results, List<Pattern> found) {
    Expr low = opcode.effects().written(results.getFirst());
    Expr high = opcode.effects().written(results.getLast());
    if (low.width() != bits || high.width() != bits || bits > 32) {
      return;
    }
    var leaves = new PatternBuilder(opcode, proofs);
    Expr whole = Exprs.concat(high, low);
    int[] operands = Fields.in(whole).stream().toArray();
    if (operands.length == 1
        && FormulaTrees.isLiteral(whole)
        && leaves.immediate(whole) instanceof Node tree) {
      if (Objects.requireNonNull(leaves.pattern(tree, results)).immediates().getFirst().window()
          != null) {
        add(found, leaves, tree, results);
      }
    } else if (operands.length == 2 && IntStream.of(operands).allMatch(Fields::isPort)) {
      Expr a = new Expr.Field(operands[0], bits);
      Expr b = new Expr.Field(operands[1], bits);
      if (proofs.same(low, Op.MUL.apply(a, b))
          && proofs.same(high, Op.MUL_HIGH_UNSIGNED.apply(a, b))) {
        add(
            found,
            leaves,
            Node.of(Op.MUL_WIDE, leaves.input(operands[0]), leaves.input(operands[1])),
            results);
      }
    }
  }

  /** Adds a pattern, unless a device would see a load that its tree does not tell of. */
  private void add(List<Pattern> found, PatternBuilder leaves, Node tree, List<Integer> value) {
    if (Node.BOTTOM_UP.nodes(tree).stream().filter(it -> it.op().loads()).count()
            == leaves.opcode().effects().loads().size()
        && leaves.pattern(tree, value) instanceof Pattern pattern) {
      found.add(pattern.with(flags(leaves.opcode(), value, Flags.UNKNOWN), stride(leaves, value)));
    }
  }

  /** Some flags, and with them those that tell of a value of one word. */
  Flags flags(Opcode opcode, List<Integer> value, Flags known) {
    if (value.size() != 1 || opcode.clobbers() == 0) {
      return known;
    }
    Expr result = opcode.effects().written(value.getFirst());
    return new Flags(
        known.carryIn(),
        known.carryOut(),
        known.less(),
        flagFor(opcode, Exprs.equal(result, Exprs.constant(result.width(), 0))),
        flagFor(opcode, Exprs.slice(result, result.width() - 1, 1)));
  }

  /** The flag that an opcode sets to a truth, or to its opposite. */
  int flagFor(Opcode opcode, Expr truth) {
    // Of several flags that say the same, the one that sums take in is of most use.
    for (var write :
        opcode.effects().writes().entrySet().stream()
            .sorted(Comparator.comparing(it -> !carried.get(it.getKey())))
            .toList()) {
      for (boolean inverted : new boolean[] {false, true}) {
        if (Fields.isFlag(write.getKey())
            && !(write.getValue() instanceof Expr.Const)
            && proofs.same(write.getValue(), inverted ? Exprs.not(truth) : truth)) {
          return Flags.of(write.getKey(), inverted);
        }
      }
    }
    return Flags.NONE;
  }

  /** How the results besides the value are inputs that have moved on. */
  private Pattern.@Nullable Stride stride(PatternBuilder leaves, List<Integer> value) {
    List<Integer> all = leaves.resultFields(value);
    List<Integer> others = all.subList(value.size(), all.size());
    Effects effects = leaves.opcode().effects();
    if (others.isEmpty()
        || others.size() * bits > 64
        || others.stream().anyMatch(it -> leaves.indexOf(it) < 0)) {
      return null;
    }
    for (List<Integer> order : List.of(others, others.reversed())) {
      Expr old =
          order.stream()
              .<Expr>map(it -> new Expr.Field(it, bits))
              .reduce((a, b) -> Exprs.concat(b, a))
              .orElseThrow();
      Expr moved =
          order.stream().map(effects::written).reduce((a, b) -> Exprs.concat(b, a)).orElseThrow();
      long by =
          Bits.extend(
              Formulas.evaluate(moved, new long[recognizer.fieldCount], 0, 0), moved.width());
      if (old.width() == moved.width() && proofs.same(moved, Proofs.plus(old, by))) {
        return new Pattern.Stride(
            order.stream().map(all::indexOf).toList(),
            order.stream().map(leaves::indexOf).toList(),
            by);
      }
    }
    return null;
  }

  /** The patterns of an opcode that jumps or skips by its own operands. */
  List<Pattern> tests(Opcode opcode, Expr condition, Map<Integer, Step.Filler> label) {
    if (opcode.effects().mayTrap() || label.keySet().stream().anyMatch(Fields.in(condition)::get)) {
      return List.of();
    }
    var found = new ArrayList<Pattern>();
    var leaves = new PatternBuilder(opcode, proofs, label);
    if (trees(leaves).low(condition) instanceof Node tree) {
      add(found, leaves, tree, List.of());
    }
    for (var finding : recognizer.recognize(opcode, condition)) {
      label.forEach(finding.leaves()::fill);
      add(found, finding.leaves(), finding.tree(), List.of());
    }
    return inAllOrders(found.stream().filter(it -> it.tree().op().compares()).toList());
  }

  /** The opcodes after which a condition on state is a comparison, each with that as its tree. */
  List<Pattern> testsFor(Expr condition) {
    var found = new ArrayList<Pattern>();
    BitSet needed = Fields.in(condition);
    for (Opcode setter : setters) {
      if (needed.stream().allMatch(setter.effects().writes()::containsKey)) {
        for (var finding : recognizer.recognize(setter, setter.effects().after(condition))) {
          add(found, finding.leaves(), finding.tree(), List.of());
        }
      }
    }
    return inAllOrders(found.stream().filter(it -> it.tree().op().compares()).toList());
  }

  /** Pairs what reads state, such as half of a product, with each opcode that sets it. */
  private List<Pattern> afterSetters(Expr formula, @Nullable Pattern reader) {
    var found = new ArrayList<Pattern>();
    for (Opcode setter : reader == null ? List.<Opcode>of() : setters) {
      if (setter.effects().results().isEmpty()) {
        for (var finding : recognizer.recognize(setter, setter.effects().after(formula))) {
          add(found, finding.leaves(), finding.tree(), List.of());
        }
      }
    }
    return found.stream().map(it -> it.then(Objects.requireNonNull(reader))).toList();
  }

  /** The truth of a comparison as a number, from an opcode that reads the flags of another. */
  List<Pattern> truths() {
    var found = new ArrayList<Pattern>();
    for (Opcode reader : straight) {
      Effects effects = reader.effects();
      if (effects.results().size() == 1 && !effects.mayTrap() && !effects.touchesMemory()) {
        Expr value = effects.written(effects.results().getFirst());
        if (value.width() == bits
            && Fields.isFlag(Fields.in(value).nextSetBit(0))
            && Fields.in(value).length() <= Fields.STATE) {
          found.addAll(
              afterSetters(
                  value,
                  new PatternBuilder(reader, proofs).pattern(Node.constant(0), effects.results())));
        }
      }
    }
    return inAllOrders(found);
  }

  /** Adds the orders of commuting operands, so that matching never has to go back. */
  static List<Pattern> inAllOrders(List<Pattern> patterns) {
    var distinct = new LinkedHashMap<String, Pattern>();
    for (Pattern pattern : patterns) {
      for (Node tree : Node.BOTTOM_UP.convert(pattern.tree(), Computations::orders)) {
        distinct.putIfAbsent(tree + " " + pattern.operands() + pattern, pattern.withTree(tree));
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
