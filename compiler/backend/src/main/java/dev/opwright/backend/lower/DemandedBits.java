package dev.opwright.backend.lower;

import dev.opwright.backend.tree.Bits;
import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Jump;
import dev.opwright.il.Phi;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** How many low bits of each temporary matter. Narrow processors then leave the others out. */
final class DemandedBits {
  private static final int ALL = 64;

  private final int pointerBits;
  private final int[] demands;
  private final @Nullable Object[] definitions;
  private final Deque<Temp> raised = new ArrayDeque<>();

  DemandedBits(Function function, int pointerBits) {
    this.pointerBits = pointerBits;
    demands = new int[function.tempCount()];
    definitions = new Object[function.tempCount()];
    for (Block block : function.blocks()) {
      block.phis().forEach(phi -> definitions[phi.result().id()] = phi);
      for (Instruction instruction : block.body()) {
        if (instruction instanceof Instruction.Pure pure) {
          definitions[pure.result().id()] = pure;
        } else {
          demandForEffect(instruction);
        }
      }
      if (block.jump().operand() instanceof Value operand) {
        demand(operand, block.jump() instanceof Jump.Return ? bitsOf(function.returns()) : 32);
      }
    }
    while (raised.poll() instanceof Temp temp) {
      passOn(temp);
    }
  }

  int of(Temp temp) {
    return demands[temp.id()];
  }

  private int bitsOf(@Nullable AbiType type) {
    return switch (type) {
      case null -> 0;
      case Type plain -> plain.bits();
      case AbiType.SubWord part -> part.extension().keptBits();
      case Aggregate _, AbiType.Env _ -> pointerBits;
    };
  }

  private void demandForEffect(Instruction instruction) {
    if (instruction instanceof Instruction.Call call) {
      demand(call.callee(), pointerBits);
      call.arguments().forEach(argument -> demand(argument.value(), bitsOf(argument.type())));
    } else if (instruction instanceof Instruction.Store(var scalar, var value, var address, _)) {
      demand(value, (int) scalar.size() * 8);
      demand(address, pointerBits);
    } else {
      instruction.operands().forEach(address -> demand(address, pointerBits));
    }
  }

  private void passOn(Temp temp) {
    int wanted = demands[temp.id()];
    switch (definitions[temp.id()]) {
      case Phi phi -> phi.inputs().forEach(input -> demand(input.value(), wanted));
      case UnaryOp(_, Unary op, Value operand) when op.keptBits() > 0 ->
          demand(operand, Math.min(wanted, op.keptBits()));
      case UnaryOp(_, Unary op, Value operand) ->
          demand(
              operand,
              op == Unary.COPY || op == Unary.NEG && !temp.type().isFloat() ? wanted : ALL);
      case BinaryOp binary when !temp.type().isFloat() -> passOn(binary, wanted);
      case Instruction other -> other.operands().forEach(operand -> demand(operand, ALL));
      case null, default -> {}
    }
  }

  private void passOn(BinaryOp binary, int wanted) {
    int width = binary.result().type().bits();
    Long constant = binary.right() instanceof Value.Const(long bits) ? bits : null;
    int left =
        switch (binary.op()) {
          case ADD, SUB, MUL, OR, XOR, SHL -> wanted;
          case AND ->
              constant == null ? wanted : Math.min(wanted, Math.max(1, Bits.length(constant)));
          case SHR, SAR -> constant == null ? ALL : wanted + (int) (constant & (width - 1));
          case DIV, REM, UDIV, UREM -> ALL;
        };
    demand(binary.left(), left);
    demand(binary.right(), binary.op().isShift() ? 6 : left);
  }

  private void demand(Value value, int bits) {
    if (value instanceof Temp temp && Math.min(bits, temp.type().bits()) > demands[temp.id()]) {
      demands[temp.id()] = Math.min(bits, temp.type().bits());
      raised.add(temp);
    }
  }
}
