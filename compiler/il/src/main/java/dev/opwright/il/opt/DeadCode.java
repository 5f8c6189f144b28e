package dev.opwright.il.opt;

import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Phi;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** Removes the phis and instructions on which no effect and no jump depends. */
final class DeadCode {
  private DeadCode() {}

  static Function remove(Function function) {
    var sources = new ArrayList<List<Value>>(Collections.nCopies(function.tempCount(), List.of()));
    var roots = new ArrayList<Value>();
    for (Block block : function.blocks()) {
      for (Phi phi : block.phis()) {
        sources.set(phi.result().id(), phi.inputs().stream().map(Phi.Input::value).toList());
      }
      for (Instruction instruction : block.body()) {
        if (isQuiet(instruction) && instruction.result() instanceof Temp result) {
          sources.set(result.id(), instruction.operands());
        } else {
          roots.addAll(instruction.operands());
        }
      }
      if (block.jump().operand() instanceof Value operand) {
        roots.add(operand);
      }
    }
    var needed = new BitSet();
    while (!roots.isEmpty()) {
      if (roots.removeLast() instanceof Temp temp && !needed.get(temp.id())) {
        needed.set(temp.id());
        roots.addAll(sources.get(temp.id()));
      }
    }
    var blocks = new ArrayList<Block>();
    for (Block block : function.blocks()) {
      var phis = new ArrayList<>(block.phis());
      var body = new ArrayList<>(block.body());
      boolean changed = phis.removeIf(phi -> !needed.get(phi.result().id()));
      changed |=
          body.removeIf(
              step ->
                  isQuiet(step) && step.result() instanceof Temp temp && !needed.get(temp.id()));
      blocks.add(changed ? new Block(block.label(), phis, body, block.jump()) : block);
    }
    return function.withBody(blocks, function.tempCount());
  }

  private static boolean isQuiet(Instruction instruction) {
    return instruction instanceof Instruction.Pure
        || instruction instanceof Instruction.Load && !instruction.isVolatile()
        || instruction instanceof Instruction.Alloc;
  }
}
