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
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Tells which plain operation a formula of one or two operands is, however it is written. That is
 * how flags are seen to compare. Samples rule out most operations, and the rest must be proved.
 */
final class Recognizer {
  /** A tree that the formula computes, over its operands. */
  record Finding(Node tree, Leaves leaves) {}

  private record Sample(long first, long second, long result) {}

  private static final int[] SMALL_SHIFTS = {1, 2, 3, 4, 8};

  private final int bits;
  private final int fieldCount;
  private final Proofs proofs;

  Recognizer(int bits, int fieldCount, Proofs proofs) {
    this.proofs = proofs;
    this.bits = bits;
    this.fieldCount = fieldCount;
  }

  /** What a formula over an opcode's operands is, whatever other state holds, and with no trap. */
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
      var leaves = new Leaves(opcode, proofs);
      Node first = leaves.input(register);
      Node second =
          Fields.isBits(operands[0]) ? leaves.immediate(other) : leaves.input(operands[0]);
      fields.stream().filter(Fields::isLate).forEach(leaves::input);
      if (second != null) {
        List<Sample> samples = samples(opcode, formula, register, operands[0], other);
        for (Node tree : operands.length == 1 ? unary(first) : binary(first, second)) {
          if (agrees(tree, samples)
              && isProved(opcode, formula, tree, new Expr.Field(register, bits), other)) {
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

  private List<Sample> samples(Opcode opcode, Expr formula, int register, int other, Expr reading) {
    var random = new Random(1);
    int otherBits =
        Fields.isBits(other) ? opcode.variant().slots().get(other).type().width() : bits;
    long[] fields = new long[fieldCount];
    var samples = new ArrayList<Sample>();
    long top = 1L << (bits - 1);
    for (long raw : new long[] {0, 3, -1, 1L << (otherBits - 1), random.nextLong()}) {
      set(fields, other, raw & Bits.mask(otherBits));
      if (Fields.isBits(other)
          && Formulas.evaluate(opcode.conditions().get(other), fields[other], 0, 0) == 0) {
        continue;
      }
      long second = Bits.extend(Formulas.evaluate(reading, fields, 0, 0), bits);
      for (long first : new long[] {second, -second, second + 1, top - 1, top, random.nextLong()}) {
        set(fields, register, first & Bits.mask(bits));
        long result = Bits.extend(Formulas.evaluate(formula, fields, 0, 0), bits);
        samples.add(new Sample(Bits.extend(first, bits), second, result));
      }
    }
    return samples;
  }

  private boolean isProved(Opcode opcode, Expr formula, Node tree, Expr first, Expr second) {
    Expr given = opcode.guardOf(formula);
    if (tree.arity() == 2) {
      given =
          Exprs.and(
              given,
              tree.op()
                  .isDefined(
                      formulaOf(tree.left(), first, second),
                      formulaOf(tree.right(), first, second)));
    }
    Expr same = Exprs.equal(Exprs.resize(formula, bits, false), formulaOf(tree, first, second));
    return proofs.holds(Fields.early(Exprs.and(same, Exprs.not(opcode.effects().trapIf()))), given);
  }

  private Expr formulaOf(Node tree, Expr first, Expr second) {
    return switch (tree.op()) {
      case CONSTANT -> Exprs.constant(bits, tree.value());
      case INPUT -> tree.number() == 0 ? first : second;
      case IMMEDIATE -> second;
      case COPY -> formulaOf(tree.left(), first, second);
      case EXTEND ->
          Exprs.resize(
              Exprs.slice(formulaOf(tree.left(), first, second), 0, tree.number()), bits, true);
      default ->
          tree.op()
              .apply(formulaOf(tree.left(), first, second), formulaOf(tree.right(), first, second));
    };
  }

  private static void set(long[] fields, int field, long value) {
    fields[field] = value;
    if (field >= Fields.IN_SLOT && field < Fields.LATE) {
      fields[field - Fields.IN_SLOT + Fields.LATE] = value;
    }
  }

  private boolean agrees(Node tree, List<Sample> samples) {
    for (Sample sample : samples) {
      if ((tree.arity() < 2
              || tree.op()
                  .isDefined(valueOf(tree.left(), sample), valueOf(tree.right(), sample), bits))
          && valueOf(tree, sample) != sample.result) {
        return false;
      }
    }
    return true;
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
