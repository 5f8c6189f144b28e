package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells which plain operation a formula of one or two operands is, however it is written, by trying
 * it on corner cases and random values. That is how flags are seen to compare.
 */
final class Recognizer {
  /** A tree that the formula computes, over its operands. */
  record Finding(Node tree, Leaves leaves) {}

  private record Sample(long first, long second, long result) {}

  private static final int RANDOM_VALUES = 8;
  private static final int FEWEST_SAMPLES = 6;
  private static final int STATE_ROUNDS = 6;
  private static final int[] SMALL_SHIFTS = {1, 2, 3, 4, 8};

  private final int bits;
  private final int fieldCount;

  Recognizer(int bits, int fieldCount) {
    this.bits = bits;
    this.fieldCount = fieldCount;
  }

  /** What a formula over an opcode's operands is. It must not depend on any other state. */
  List<Finding> recognize(Opcode opcode, Expr formula) {
    BitSet fields = Fields.in(formula);
    int[] operands =
        fields.stream().filter(it -> it < Fields.STATE).map(Fields::early).distinct().toArray();
    Arrays.sort(operands);
    if (operands.length == 0
        || operands.length > 2
        || !Fields.isRegister(operands[operands.length - 1])
        || fields.get(Fields.LOADED)
        || Formulas.usesAddress(formula)) {
      return List.of();
    }
    var findings = new ArrayList<Finding>();
    int register = operands[operands.length - 1];
    for (Expr other : readings(opcode, operands[0])) {
      var leaves = new Leaves(opcode);
      Node first = leaves.input(register);
      Node second =
          Fields.isBits(operands[0]) ? leaves.immediate(other) : leaves.input(operands[0]);
      fields.stream().filter(Fields::isLate).forEach(leaves::input);
      if (second != null) {
        List<Sample> samples = samples(opcode, formula, register, operands[0], other);
        for (Node tree : operands.length == 1 ? unary(first) : binary(first, second)) {
          if (agrees(tree, samples)) {
            findings.add(new Finding(tree, leaves));
          }
        }
      }
    }
    return findings;
  }

  /** The values that a field may stand for: a constant may be meant with or without its sign. */
  private List<Expr> readings(Opcode opcode, int field) {
    if (!Fields.isBits(field)) {
      return List.of(new Expr.Field(field, bits));
    }
    if (!(opcode.variant().slots().get(field).type() instanceof Operand operand)
        || !(operand.value() instanceof Expr own)
        || Formulas.usesAddress(own)) {
      return List.of();
    }
    Expr value = Formulas.withField(own, new Expr.Field(field, operand.width()));
    return Stream.of(true, false)
        .map(signed -> Exprs.resize(value, bits, signed))
        .distinct()
        .toList();
  }

  private List<Node> unary(Node x) {
    var zero = Node.constant(0);
    var trees = new ArrayList<>(List.of(Node.of(Op.COPY, x), Node.of(Op.XOR, x, -1)));
    trees.addAll(List.of(Node.of(Op.SUB, zero, x), Node.of(Op.ADD, x, 1), Node.of(Op.ADD, x, -1)));
    trees.addAll(List.of(Node.of(Op.EQ, x, zero), Node.of(Op.NE, x, zero)));
    for (Op op : List.of(Op.LT, Op.LE)) {
      trees.addAll(List.of(Node.of(op, x, zero), Node.of(op, zero, x)));
    }
    for (int count : SMALL_SHIFTS) {
      Stream.of(Op.SHL, Op.SHR, Op.SAR).forEach(op -> trees.add(Node.of(op, x, count)));
    }
    for (int width = 8; width < bits; width *= 2) {
      trees.addAll(List.of(Node.sized(Op.EXTEND, width, x), Node.of(Op.AND, x, Bits.mask(width))));
    }
    return trees;
  }

  private static List<Node> binary(Node x, Node y) {
    var trees = new ArrayList<Node>();
    for (Op op : Op.values()) {
      if (op.isBinary()) {
        trees.add(Node.of(op, x, y));
        trees.addAll(op.commutes() ? List.of() : List.of(Node.of(op, y, x)));
      }
    }
    // Flags that arithmetic sets are the only test that some processors have.
    for (Op op : List.of(Op.AND, Op.OR, Op.ADD)) {
      Node result = Node.of(op, x, y);
      Node negative = Node.of(Op.LT, result, 0);
      trees.addAll(List.of(Node.of(Op.EQ, result, 0), Node.of(Op.NE, result, 0)));
      trees.addAll(List.of(negative, negative.negated()));
    }
    return trees;
  }

  /** None if other state changes the result. */
  private List<Sample> samples(Opcode opcode, Expr formula, int register, int other, Expr reading) {
    var random = new Random(1);
    int otherBits =
        Fields.isBits(other) ? opcode.variant().slots().get(other).type().width() : bits;
    long[] fields = new long[fieldCount];
    var states = new ArrayList<Expr.Field>();
    var constants = new TreeSet<Long>();
    Formulas.contains(formula, part -> note(part, states, constants));
    var samples = new ArrayList<Sample>();
    for (long raw : other == register ? List.of(0L) : corners(otherBits, constants, random)) {
      if (Fields.isBits(other)
          && Formulas.evaluate(opcode.conditions().get(other), raw, 0, 0) == 0) {
        continue;
      }
      set(fields, other, raw);
      long second = Bits.extend(Formulas.evaluate(reading, fields, 0, 0), bits);
      Set<Long> firsts = corners(bits, constants, random);
      firsts.addAll(List.of(second - 1, second, second + 1, -second));
      for (long first : firsts) {
        set(fields, register, first & Bits.mask(bits));
        // A flag that the formula reads may matter for one value alone, so each meets several.
        for (int round = 0; round < (states.isEmpty() ? 1 : STATE_ROUNDS); round++) {
          for (Expr.Field state : states) {
            long value = round < 2 ? -round : random.nextLong();
            fields[state.slot()] = value & Bits.mask(state.width());
          }
          long result = Bits.extend(Formulas.evaluate(formula, fields, 0, 0), bits);
          if (round == 0) {
            samples.add(new Sample(Bits.extend(first, bits), second, result));
          } else if (result != samples.getLast().result) {
            return List.of();
          }
        }
      }
    }
    return samples;
  }

  /** A constant in a formula may be a case that it treats apart. */
  private boolean note(Expr part, List<Expr.Field> states, Set<Long> constants) {
    if (part instanceof Expr.Field field
        && field.slot() >= Fields.STATE
        && !states.contains(field)) {
      states.add(field);
    } else if (part instanceof Expr.Const known && constants.size() < RANDOM_VALUES) {
      constants.add(known.value());
    }
    return false;
  }

  private static void set(long[] fields, int field, long value) {
    fields[field] = value;
    if (field >= Fields.IN_SLOT && field < Fields.LATE) {
      fields[field - Fields.IN_SLOT + Fields.LATE] = value;
    }
  }

  private Set<Long> corners(int width, Set<Long> constants, Random random) {
    long top = 1L << (width - 1);
    var values = new ArrayList<>(constants);
    values.addAll(List.of(0L, 1L, 2L, 7L, bits / 2L, bits - 1L, -1L, -2L, top - 1, top, top + 1));
    values.addAll(List.of(0x80L, 1L << (width / 2), 1L << (width / 2) >> 1));
    random.longs(RANDOM_VALUES).forEach(values::add);
    return values.stream()
        .map(value -> value & Bits.mask(width))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private boolean agrees(Node tree, List<Sample> samples) {
    int tried = 0;
    for (Sample sample : samples) {
      if (tree.arity() < 2
          || tree.op()
              .isDefined(valueOf(tree.left(), sample), valueOf(tree.right(), sample), bits)) {
        if (valueOf(tree, sample) != sample.result) {
          return false;
        }
        tried++;
      }
    }
    return tried >= FEWEST_SAMPLES;
  }

  private long valueOf(Node tree, Sample sample) {
    return switch (tree.op()) {
      case CONSTANT -> tree.value();
      case INPUT -> tree.number() == 0 ? sample.first : sample.second;
      case IMMEDIATE -> sample.second;
      case COPY -> valueOf(tree.left(), sample);
      case EXTEND -> Bits.extend(valueOf(tree.left(), sample), tree.number());
      default -> tree.op().apply(valueOf(tree.left(), sample), valueOf(tree.right(), sample), bits);
    };
  }
}
