package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells which plain operation a formula of one or two operands is, however it is written. That is
 * how flags are seen to compare. Samples rule out most operations, and the rest must be proved.
 */
final class Recognizer {
  /** A tree that the formula computes, over its operands. */
  record Finding(Node tree, PatternBuilder leaves) {}

  /** A tree over inputs 0 and 1, and over fields 0 and 1 its value and where it has one. */
  private record Operation(Node tree, Expr value, Expr defined) {}

  /** A formula of a register and of {@code second}, whatever their slots were. */
  private record Question(Expr formula, Expr second, Expr guard, Expr trapIf, boolean isUnary) {}

  // The fields of a question's operands. An immediate's bits are field 0.
  private static final int FIRST = Fields.PORT;
  private static final int SECOND = FIRST + 1;
  private static final int OTHERS = 1 << 16;

  private static final int[] SMALL_SHIFTS = {1, 2, 3, 4, 8};

  private final int bits;
  private final Memory data;
  final int fieldCount;
  private final Proofs proofs;
  private final List<Operation> unary;
  private final List<Operation> binary;

  /** Many instructions set flags in the same way. */
  private final Map<Question, List<Node>> answers = new HashMap<>();

  Recognizer(int bits, Memory data, int fieldCount, Proofs proofs) {
    this.data = data;
    this.bits = bits;
    this.fieldCount = fieldCount;
    this.proofs = proofs;
    Node x = Node.leaf(Op.INPUT, 0);
    unary = unary(x).stream().map(this::operation).toList();
    binary = binary(x, Node.leaf(Op.INPUT, 1)).stream().map(this::operation).toList();
  }

  /** What a formula over an opcode's operands is, whatever other state holds, and with no trap. */
  List<Finding> recognize(Opcode opcode, Expr formula) {
    int[] operands = Fields.in(formula).stream().filter(it -> it < Fields.FLAG).toArray();
    if (operands.length == 0
        || operands.length > 2
        || Fields.isBits(operands[operands.length - 1])
        || Formulas.usesAddress(formula)
        || Formulas.contains(
            formula,
            it ->
                it instanceof Expr.Field(int field, int width)
                    && !Fields.isBits(field)
                    && field < Fields.FLAG
                    && width != bits)) {
      return List.of();
    }
    var findings = new ArrayList<Finding>();
    int register = operands[operands.length - 1];
    int other = operands[0];
    UnaryOperator<Expr> renamed =
        whole ->
            Formulas.substitute(
                whole,
                leaf ->
                    leaf instanceof Expr.Field(int field, int width) && field < Fields.FLAG
                        ? new Expr.Field(
                            field == register
                                ? FIRST
                                : field == other
                                    ? (Fields.isBits(other) ? 0 : SECOND)
                                    : OTHERS + field,
                            width)
                        : leaf);
    for (Expr reading : readings(opcode, other, bits)) {
      var leaves = new PatternBuilder(opcode, proofs);
      var trees = new FormulaTrees(bits, data, leaves);
      Node first = trees.low(new Expr.Field(register, bits));
      Node second = register == other ? first : trees.low(reading);
      if (first != null && second != null) {
        var question =
            new Question(
                renamed.apply(formula),
                renamed.apply(reading),
                renamed.apply(opcode.reading().guardOf(formula)),
                renamed.apply(opcode.effects().trapIf()),
                register == other);
        for (Node tree : answers.computeIfAbsent(question, this::answer)) {
          findings.add(
              new Finding(
                  Node.BOTTOM_UP.rewrite(
                      tree, it -> it.op() != Op.INPUT ? it : it.number() == 0 ? first : second),
                  leaves));
        }
      }
    }
    return findings;
  }

  /** The values that a field may stand for: a constant may be meant with or without its sign. */
  static List<Expr> readings(Opcode opcode, int field, int bits) {
    if (!Fields.isBits(field)) {
      return List.of(new Expr.Field(field, bits));
    }
    if (!(opcode.reading().variant().slots().get(field).type() instanceof Operand operand)
        || !(operand.value() instanceof Expr own)
        || Formulas.usesAddress(own)) {
      return List.of();
    }
    Expr value = Formulas.withField(own, new Expr.Field(field, operand.width()));
    // The number of a bit stands for its mask.
    boolean picksBit = 1 << operand.width() == bits && opcode.effects().results().isEmpty();
    return Stream.concat(
            Stream.of(true, false).map(signed -> Exprs.resize(value, bits, signed)),
            picksBit
                ? Stream.of(Exprs.binary(BinaryOp.SHIFT_LEFT, Exprs.constant(bits, 1), value))
                : Stream.of())
        .distinct()
        .toList();
  }

  private List<Node> answer(Question question) {
    List<long[]> samples = samples(question);
    return (question.isUnary ? unary : binary)
        .stream()
            .filter(
                it ->
                    samples.stream()
                        .allMatch(
                            sample ->
                                Formulas.evaluate(it.value, sample, 0, 0) == sample[2]
                                    || Formulas.evaluate(it.defined, sample, 0, 0) == 0))
            .filter(it -> isProved(question, it))
            .map(Operation::tree)
            .toList();
  }

  /** Each is the two operands and the result. */
  private List<long[]> samples(Question question) {
    var random = new Random(1);
    long[] fields = new long[fieldCount];
    var samples = new ArrayList<long[]>();
    var own = new ArrayList<Expr.Field>();
    Formulas.contains(question.second, part -> part instanceof Expr.Field field && own.add(field));
    Expr.Field other = own.isEmpty() ? new Expr.Field(0, 1) : own.getFirst();
    long top = 1L << (bits - 1);
    for (long raw : new long[] {0, 3, -1, 1L << (other.width() - 1), random.nextLong()}) {
      fields[other.slot()] = raw & Bits.mask(other.width());
      long second = Formulas.evaluate(question.second, fields, 0, 0);
      for (long first :
          new long[] {second, -second, second + 1, top - 1, top, 3, random.nextLong()}) {
        fields[FIRST] = first & Bits.mask(bits);
        if (Formulas.evaluate(question.guard, fields, 0, 0) != 0) {
          samples.add(
              new long[] {
                fields[FIRST], second, Formulas.evaluate(question.formula, fields, 0, 0)
              });
        }
      }
    }
    return samples;
  }

  private boolean isProved(Question question, Operation operation) {
    UnaryOperator<Expr> operands =
        leaf ->
            leaf instanceof Expr.Field(int field, _)
                ? (field == 0 ? new Expr.Field(FIRST, bits) : question.second)
                : leaf;
    Expr same =
        Exprs.equal(
            Exprs.resize(question.formula, bits, false),
            Formulas.substitute(operation.value, operands));
    return proofs.holds(
        Exprs.and(same, Exprs.not(question.trapIf)),
        Exprs.and(question.guard, Formulas.substitute(operation.defined, operands)));
  }

  private Operation operation(Node tree) {
    return new Operation(
        tree,
        formulaOf(tree),
        tree.arity() < 2
            ? Exprs.TRUE
            : tree.op().isDefined(formulaOf(tree.left()), formulaOf(tree.right())));
  }

  private Expr formulaOf(Node tree) {
    return Node.BOTTOM_UP.<Expr>convert(
        tree,
        (node, operands) ->
            switch (node.op()) {
              case CONSTANT -> Exprs.constant(bits, node.value());
              case INPUT -> new Expr.Field(node.number(), bits);
              case COPY -> operands.getFirst();
              case SWAP_BYTES ->
                  IntStream.range(0, bits / 8)
                      .mapToObj(it -> Exprs.slice(operands.getFirst(), 8 * it, 8))
                      .reduce(Exprs::concat)
                      .orElseThrow();
              case EXTEND ->
                  Exprs.resize(Exprs.slice(operands.getFirst(), 0, node.number()), bits, true);
              default -> node.op().apply(operands.getFirst(), operands.getLast());
            });
  }

  private List<Node> unary(Node x) {
    var zero = Node.constant(0);
    var trees = new ArrayList<>(List.of(Node.of(Op.COPY, x), Node.of(Op.XOR, x, -1)));
    trees.addAll(List.of(Node.of(Op.SUB, zero, x), Node.of(Op.ADD, x, 1), Node.of(Op.ADD, x, -1)));
    trees.addAll(List.of(Node.of(Op.EQ, x, zero), Node.of(Op.NE, x, zero)));
    for (Op op : List.of(Op.LT, Op.LE)) {
      trees.addAll(List.of(Node.of(op, x, zero), Node.of(op, zero, x)));
    }
    for (int count : IntStream.of(SMALL_SHIFTS).filter(it -> it < bits).toArray()) {
      Stream.of(Op.SHL, Op.SHR, Op.SAR).forEach(op -> trees.add(Node.of(op, x, count)));
    }
    if (bits > 16) {
      trees.add(Node.sized(Op.SWAP_BYTES, bits, x));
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
}
