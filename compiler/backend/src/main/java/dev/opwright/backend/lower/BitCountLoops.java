package dev.opwright.backend.lower;

import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Binary;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Jump;
import dev.opwright.il.Phi;
import dev.opwright.il.Relation;
import dev.opwright.il.SourceLines;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code while (x) { x &= x - 1; n++; }} into a count of bits, where an instruction does
 * that.
 */
final class BitCountLoops {
  private BitCountLoops() {}

  /** Takes and gives SSA form, in which such a loop is one block behind a test of {@code x}. */
  static Function replace(Function function, Selector selector) {
    if (selector.target().computing(Op.COUNT_ONES).isEmpty()) {
      return function;
    }
    var blocks = new ArrayList<>(function.blocks());
    int[] uses = new int[function.tempCount()];
    function.forEachOperand(
        it -> {
          if (it instanceof Temp temp) {
            uses[temp.id()]++;
          }
        });
    for (int index = 0; index < blocks.size(); index++) {
      List<Phi> phis = blocks.get(index).phis();
      for (int order = 0;
          order < 2 && phis.size() == 2 && phis.getFirst().inputs().size() == 2;
          order++) {
        if (BitIdioms.countsOnes(selector, phis.get(order).result().type())
            && counted(function, index, phis.get(order), phis.get(1 - order), uses)
                instanceof Block block) {
          blocks.set(index, block);
        }
      }
    }
    return function.withBody(blocks, function.tempCount());
  }

  private static @Nullable Block counted(
      Function function, int index, Phi bits, Phi counter, int[] uses) {
    Block loop = function.blocks().get(index);
    Temp x = bits.result();
    if (!(loop.jump() instanceof Jump.Branch branch)
        || !branch.targets().contains(index)
        || branch.targets().size() != 2
        || !(bits.from(index) instanceof Temp rest)
        || !(counter.from(index) instanceof Temp sum)
        || !(definition(loop, rest) instanceof BinaryOp and)
        || and.op() != Binary.AND
        || !and.operands().contains(x)
        || !((and.left().equals(x) ? and.right() : and.left()) instanceof Temp less)
        || !adds(definition(loop, less), x, -1)
        || !adds(definition(loop, sum), counter.result(), 1)
        || goesOnUnlessZero(loop, rest) != index
        || SourceLines.sizeWithout(loop.body()) != (branch.condition().equals(rest) ? 3 : 4)
        || !branch.condition().equals(rest) && uses[((Temp) branch.condition()).id()] != 1
        || uses[x.id()] != 2
        || uses[less.id()] != 1
        || uses[counter.result().id()] != 1) {
      return null;
    }
    int entry =
        bits.inputs().stream().filter(it -> it.block() != index).findFirst().orElseThrow().block();
    if (goesOnUnlessZero(function.blocks().get(entry), bits.from(entry)) != index) {
      return null;
    }
    var ones = new Temp(less.id(), Type.W, "");
    var wide = new Temp(x.id(), sum.type(), "");
    return new Block(
        loop.label(),
        List.of(),
        List.of(
            new Instruction.Call(
                ones,
                Type.W,
                Value.global(x.type() == Type.W ? "__popcountsi2" : "__popcountdi2"),
                List.of(new Instruction.Argument(x.type(), bits.from(entry))),
                Instruction.Call.FIXED),
            new UnaryOp(wide, sum.type() == Type.W ? Unary.COPY : Unary.EXTSW, ones),
            new BinaryOp(sum, Binary.ADD, wide, counter.from(entry)),
            new UnaryOp(rest, Unary.COPY, Value.of(0))),
        new Jump.Goto(branch.ifTrue() == index ? branch.ifFalse() : branch.ifTrue()));
  }

  private static @Nullable Instruction definition(Block block, Value value) {
    return block.body().stream().filter(it -> value.equals(it.result())).findFirst().orElse(null);
  }

  private static boolean adds(@Nullable Instruction instruction, Temp value, long step) {
    return instruction instanceof BinaryOp(Temp result, Binary op, Temp left, Const(long right))
        && op == Binary.ADD
        && !result.type().isFloat()
        && left.equals(value)
        && result.type().normalize(right) == step;
  }

  /** The block that a branch leads to only if a value is not zero; -1 if it tests anything else. */
  private static int goesOnUnlessZero(Block block, Value value) {
    if (!(block.jump() instanceof Jump.Branch(Value condition, int ifTrue, int ifFalse))
        || ifTrue == ifFalse) {
      return -1;
    } else if (definition(block, condition)
            instanceof Compare(_, Relation relation, _, Value left, Const(long right))
        && left.equals(value)
        && right == 0) {
      return relation == Relation.NE ? ifTrue : relation == Relation.EQ ? ifFalse : -1;
    }
    return condition.equals(value) ? ifTrue : -1;
  }
}
