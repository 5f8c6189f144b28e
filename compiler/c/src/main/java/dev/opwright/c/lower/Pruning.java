package dev.opwright.c.lower;

import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Afterwards every block can be reached, so that {@code if (0) missing();} links without the
 * optimiser; and every temporary is assigned somewhere, as the IL demands.
 */
final class Pruning {
  private Pruning() {}

  static Function prune(Function function) {
    List<Block> blocks = function.blocks();
    var reached = new BitSet();
    var pending = new ArrayDeque<>(List.of(0));
    reached.set(0);
    while (!pending.isEmpty()) {
      for (int target : blocks.get(pending.pop()).jump().targets()) {
        if (!reached.get(target)) {
          reached.set(target);
          pending.push(target);
        }
      }
    }
    var numbers = new int[blocks.size()];
    int count = 0;
    for (int i = reached.nextSetBit(0); i >= 0; i = reached.nextSetBit(i + 1)) {
      numbers[i] = count++;
    }
    var kept = new ArrayList<Block>(count);
    for (int i = reached.nextSetBit(0); i >= 0; i = reached.nextSetBit(i + 1)) {
      Block block = blocks.get(i);
      kept.add(
          new Block(
              block.label(),
              block.phis(),
              block.body(),
              block.jump().mapTargets(target -> numbers[target])));
    }
    return assignAll(function.withBody(kept, function.tempCount()));
  }

  private static Function assignAll(Function function) {
    var assigned = new BitSet();
    for (Function.Parameter parameter : function.parameters()) {
      assigned.set(parameter.temp().id());
    }
    for (Block block : function.blocks()) {
      for (Instruction instruction : block.body()) {
        if (instruction.result() instanceof Temp temp) {
          assigned.set(temp.id());
        }
      }
    }
    var code = new ArrayList<Instruction>();
    function.forEachOperand(
        value -> {
          if (value instanceof Temp temp && !assigned.get(temp.id())) {
            assigned.set(temp.id());
            code.add(new Instruction.UnaryOp(temp, Unary.COPY, Value.of(0)));
          }
        });
    if (code.isEmpty()) {
      return function;
    }
    var blocks = new ArrayList<>(function.blocks());
    Block entry = blocks.getFirst();
    code.addAll(entry.body());
    blocks.set(0, new Block(entry.label(), entry.phis(), code, entry.jump()));
    return function.withBody(blocks, function.tempCount());
  }
}
