package dev.opwright.backend.lower;

import dev.opwright.backend.tree.Bits;
import dev.opwright.il.Binary;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes the constants out of the sums that make an address of 16 bits, where they cost a carry
 * chain each, and leaves them to the symbol or to the access.
 */
public final class Displacements {
  private record Split(Value rest, long constant) {}

  private final Map<Value, Instruction> earlier = new HashMap<>();
  private final int[] uses;
  private List<Instruction> body = new ArrayList<>();
  private int temps;

  private Displacements(Function function) {
    uses = ValueWords.useCounts(function);
    temps = function.tempCount();
  }

  /** Takes and gives SSA form. What falls out of use is dropped by lowering. */
  public static Function apply(Function function) {
    var pass = new Displacements(function);
    List<Block> blocks = function.blocks().stream().map(pass::rewritten).toList();
    return function.withBody(blocks, pass.temps);
  }

  private Block rewritten(Block block) {
    earlier.clear();
    body = new ArrayList<>();
    for (Instruction instruction : block.body()) {
      Instruction changed =
          switch (instruction) {
            case Instruction.Load it ->
                new Instruction.Load(
                    it.result(), it.scalar(), it.signed(), address(it.address()), it.isVolatile());
            case Instruction.Store it ->
                new Instruction.Store(
                    it.scalar(), it.value(), address(it.address()), it.isVolatile());
            default -> instruction;
          };
      body.add(changed);
      if (changed instanceof Instruction.Pure pure
          && pure.result().type() == Type.W
          && uses[pure.result().id()] == 1) {
        earlier.put(pure.result(), pure);
      }
    }
    return new Block(block.label(), block.phis(), body, block.jump());
  }

  private Value address(Value value) {
    if (!(earlier.get(value) instanceof Instruction.BinaryOp sum)
        || sum.op() != Binary.ADD
        || sum.right() instanceof Value.Const) {
      return value;
    }
    List<Value> parts =
        sum.right() instanceof Value.Global ? sum.operands().reversed() : sum.operands();
    Split base = split(parts.getFirst());
    Split index = split(parts.getLast());
    Value constant = Value.of(Bits.extend(base.constant + index.constant, 16));
    if (base.constant == 0 && index.constant == 0) {
      return value;
    }
    return base.rest instanceof Value.Global
        ? add(Binary.ADD, add(Binary.ADD, base.rest, constant), index.rest)
        : add(Binary.ADD, add(Binary.ADD, base.rest, index.rest), constant);
  }

  private Split split(Value value) {
    switch (earlier.get(value)) {
      case Instruction.BinaryOp(_, Binary op, Value left, Value.Const(long right))
          when op == Binary.ADD || op == Binary.SHL && right > 0 && right < 16 -> {
        Split inner = split(left);
        if (op == Binary.ADD) {
          return new Split(inner.rest, inner.constant + right);
        } else if (inner.constant != 0) {
          return new Split(add(op, inner.rest, Value.of(right)), inner.constant << right);
        }
      }
      case Instruction.UnaryOp(_, Unary op, Value operand) when op.keptBits() == 16 -> {
        Split inner = split(operand);
        return inner.constant != 0 ? inner : new Split(value, 0);
      }
      case null, default -> {}
    }
    return new Split(value, 0);
  }

  private Value add(Binary op, Value left, Value right) {
    var result = new Temp(temps++, Type.W, "");
    body.add(new Instruction.BinaryOp(result, op, left, right));
    return result;
  }
}
