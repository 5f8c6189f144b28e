package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.Load;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Jump;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.opt.MutableFunction.Merge;
import dev.opwright.il.opt.MutableFunction.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Sparse conditional constant propagation, over ranges. Afterwards constants stand for the values
 * that have one, untaken edges are gone, and so are extensions and masks that change nothing.
 */
final class ConstantPropagation {
  /** How often a phi may grow before it is widened. */
  private static final int EXACT_CHANGES = 2;

  private final MutableFunction draft;
  private final Range[] ranges;
  private final int[] changes;
  private final List<List<Integer>> readers = new ArrayList<>();
  private final List<List<Integer>> liveTargets = new ArrayList<>();
  private final BitSet reached = new BitSet();
  private final BitSet pending = new BitSet();

  private ConstantPropagation(Function function) {
    draft = new MutableFunction(function);
    ranges = new Range[function.tempCount()];
    changes = new int[function.tempCount()];
    Arrays.fill(ranges, Range.EMPTY);
    for (Function.Parameter parameter : function.parameters()) {
      ranges[parameter.temp().id()] = Range.of(parameter.temp().type());
    }
    for (int id = 0; id < ranges.length; id++) {
      readers.add(new ArrayList<>());
    }
    var definitions = new Definitions(function);
    for (int block = 0; block < draft.size(); block++) {
      liveTargets.add(List.of());
      Node node = draft.node(block);
      for (Merge phi : node.phis) {
        for (Value input : phi.inputs().values()) {
          noteReader(input, block);
        }
      }
      var operands = new ArrayList<Value>();
      node.body.forEach(instruction -> operands.addAll(instruction.operands()));
      if (node.jump.operand() instanceof Value operand) {
        operands.add(operand);
      }
      for (Value operand : operands) {
        if (definitions.blockOf(operand) != block) {
          noteReader(operand, block);
        }
      }
    }
  }

  static Function propagate(Function function) {
    var constants = new ConstantPropagation(function);
    constants.solve();
    constants.reached.stream().forEach(constants::rewrite);
    return constants.draft.finishIfChanged();
  }

  /** The range of each temporary, by its id. */
  static Range[] rangesOf(Function function) {
    var constants = new ConstantPropagation(function);
    constants.solve();
    return constants.ranges;
  }

  private void noteReader(Value value, int block) {
    if (value instanceof Temp temp) {
      readers.get(temp.id()).add(block);
    }
  }

  private void solve() {
    reached.set(0);
    pending.set(0);
    while (!pending.isEmpty()) {
      for (int block = pending.nextSetBit(0); block >= 0; block = pending.nextSetBit(block + 1)) {
        pending.clear(block);
        visit(block);
      }
    }
  }

  private void visit(int block) {
    Node node = draft.node(block);
    for (Merge phi : node.phis) {
      Type type = phi.result().type();
      Range joined = Range.EMPTY;
      for (var input : phi.inputs().entrySet()) {
        if (liveTargets.get(input.getKey()).contains(block)) {
          joined = Range.LATTICE.join(joined, range(input.getValue(), type));
        }
      }
      int id = phi.result().id();
      if (!joined.within(ranges[id])) {
        raise(
            phi.result(), ++changes[id] > EXACT_CHANGES ? joined.widened().wrapped(type) : joined);
      }
    }
    for (Instruction instruction : node.body) {
      if (instruction.result() instanceof Temp result) {
        raise(result, evaluate(instruction, result.type()));
      }
    }
    List<Integer> targets = decided(node.jump).targets();
    for (int target : targets) {
      if (!liveTargets.get(block).contains(target)) {
        reached.set(target);
        pending.set(target);
      }
    }
    liveTargets.set(block, targets);
  }

  private void raise(Temp temp, Range range) {
    if (!Range.LATTICE.leq(range, ranges[temp.id()])) {
      ranges[temp.id()] = Range.LATTICE.join(range, ranges[temp.id()]);
      for (int reader : readers.get(temp.id())) {
        if (reached.get(reader)) {
          pending.set(reader);
        }
      }
    }
  }

  private Range range(Value value, Type type) {
    if (value instanceof Temp temp) {
      return ranges[temp.id()];
    }
    return value instanceof Const(long bits) ? Range.exactly(type.normalize(bits)) : Range.of(type);
  }

  private Range evaluate(Instruction instruction, Type type) {
    return switch (instruction) {
      case UnaryOp unary ->
          Range.apply(unary.op(), type, range(unary.operand(), unary.operandType(0, type)));
      case BinaryOp(_, Binary op, Value left, Value right) ->
          Range.apply(op, type, range(left, type), range(right, op.rightType(type)));
      case Compare(_, Relation relation, Type of, Value left, Value right) ->
          Range.apply(relation, of, range(left, of), range(right, of));
      case Load load when load.scalar().size() * 8 < type.bits() ->
          Range.ofBits((int) load.scalar().size() * 8, load.signed());
      default -> Range.of(type);
    };
  }

  private Jump decided(Jump jump) {
    if (jump instanceof Jump.Table(Value index, List<Integer> entries)
        && range(index, Type.W).isConstant()) {
      return new Jump.Goto(
          entries.get(Math.clamp(range(index, Type.W).low(), 0, entries.size() - 1)));
    }
    if (jump instanceof Jump.Branch(Value condition, int ifTrue, int ifFalse)) {
      Range truth = Range.apply(Relation.NE, Type.W, range(condition, Type.W), Range.exactly(0));
      return truth.isConstant() ? new Jump.Goto(truth.low() != 0 ? ifTrue : ifFalse) : jump;
    }
    return jump;
  }

  private void rewrite(int block) {
    Node node = draft.node(block);
    node.phis.removeIf(phi -> replaceIfConstant(phi.result()));
    node.body.removeIf(
        instruction ->
            instruction instanceof Instruction.Pure pure && replaceIfConstant(pure.result()));
    node.body.replaceAll(this::cheapen);
    node.jump = decided(node.jump);
  }

  private boolean replaceIfConstant(Temp temp) {
    Range range = ranges[temp.id()];
    if (range.isConstant()) {
      draft.replace(temp, Value.of(range.low()));
    }
    return range.isConstant();
  }

  private Instruction cheapen(Instruction instruction) {
    if (instruction instanceof UnaryOp(Temp result, Unary op, Value operand)
        && op.keptBits() > 0
        && range(operand, Type.W).within(Range.ofBits(op.keptBits(), op.extendsSign()))) {
      return new UnaryOp(result, result.type() == Type.W ? Unary.COPY : Unary.EXTSW, operand);
    }
    if (instruction instanceof BinaryOp(Temp result, Binary op, Value left, Const(long constant))
        && !result.type().isFloat()
        && range(left, result.type()).low() >= 0) {
      long right = result.type().normalize(constant);
      long ones = ~right & (right + 1);
      if (op == Binary.AND && ones > 0 && range(left, result.type()).high() < ones) {
        return MutableFunction.copy(result, left);
      }
      if ((op == Binary.DIV || op == Binary.REM) && right > 0) {
        Binary unsigned = op == Binary.DIV ? Binary.UDIV : Binary.UREM;
        return new BinaryOp(result, unsigned, left, Value.of(right));
      }
    }
    if (instruction instanceof Compare(Temp result, var relation, _, Temp left, Const(long right))
        && left.type() == Type.W
        && result.type() == Type.W
        && ranges[left.id()].within(Range.BOOLEAN)
        && relation.holds(Type.W, 1, right)
        && !relation.holds(Type.W, 0, right)) {
      return MutableFunction.copy(result, left);
    }
    return instruction;
  }
}
