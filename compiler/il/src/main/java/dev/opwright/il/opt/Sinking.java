package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.Load;
import dev.opwright.il.Instruction.Store;
import dev.opwright.il.Jump;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.List;

/**
 * Repeats what a processor folds into its user, right before each user: the constant offset of an
 * address, and the comparison of a branch. It applies to values that have no other kind of use.
 */
final class Sinking {
  private Sinking() {}

  static Function apply(Function function) {
    var definitions = new Definitions(function);
    int[] otherUses = new int[function.tempCount()];
    function.forEachOperand(value -> count(value, otherUses, 1));
    for (Block block : function.blocks()) {
      for (Instruction instruction : block.body()) {
        if (isAccess(instruction)) {
          count(instruction.operands().getLast(), otherUses, -1);
        }
      }
      if (block.jump() instanceof Jump.Branch branch) {
        count(branch.condition(), otherUses, -1);
      }
    }
    var draft = new MutableFunction(function);
    for (int index = 0; index < draft.size(); index++) {
      MutableFunction.Node node = draft.node(index);
      var code = new ArrayList<Instruction>();
      for (Instruction instruction : node.body) {
        if (isAccess(instruction)
            && definitions.of(instruction.operands().getLast()) instanceof BinaryOp sum
            && sum.op() == Binary.ADD
            && sum.right() instanceof Value.Const
            && otherUses[sum.result().id()] == 0) {
          Temp near = repeat(sum, draft, code);
          code.add(instruction.mapOperands(value -> value.equals(sum.result()) ? near : value));
        } else {
          code.add(instruction);
        }
      }
      if (node.jump instanceof Jump.Branch(Value condition, int ifTrue, int ifFalse)
          && definitions.of(condition) instanceof Compare test
          && !test.type().isFloat()
          && otherUses[test.result().id()] == 0) {
        node.jump = new Jump.Branch(repeat(test, draft, code), ifTrue, ifFalse);
      }
      node.body = code;
    }
    return draft.finishIfChanged();
  }

  private static boolean isAccess(Instruction instruction) {
    return instruction instanceof Load || instruction instanceof Store;
  }

  private static void count(Value value, int[] uses, int change) {
    if (value instanceof Temp temp) {
      uses[temp.id()] += change;
    }
  }

  private static Temp repeat(Instruction.Pure pure, MutableFunction draft, List<Instruction> code) {
    Temp result = draft.temp(pure.result().type(), pure.result().name());
    code.add(pure.map(value -> value, _ -> result));
    return result;
  }
}
