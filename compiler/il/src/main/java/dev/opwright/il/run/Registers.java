package dev.opwright.il.run;

import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Phi;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.List;

/**
 * Gives a function's temporaries their registers. Those that live within one block share registers
 * with other blocks' temporaries, which keeps frames small and recursion deep.
 */
final class Registers {
  private static final int UNSEEN = 0;
  private static final int SHARED = -1;

  /** For each temporary: UNSEEN, SHARED between blocks, or its only block plus one. */
  private final int[] home;

  private final int[] uses;
  private final int[] register;
  private int size;

  Registers(Function function) {
    home = new int[function.tempCount()];
    uses = new int[function.tempCount()];
    register = new int[function.tempCount()];
    function.parameters().forEach(parameter -> home[parameter.temp().id()] = SHARED);
    List<Block> blocks = function.blocks();
    for (int index = 0; index < blocks.size(); index++) {
      scan(blocks.get(index), index + 1);
    }
    int[] taken = new int[blocks.size() + 1];
    for (int id = 0; id < home.length; id++) {
      if (home[id] > 0) {
        register[id] = -(++taken[home[id]]);
        size = Math.max(size, taken[home[id]]);
      }
    }
    for (int id = 0; id < home.length; id++) {
      if (home[id] == SHARED) {
        register[id] = fresh();
      }
    }
  }

  private void scan(Block block, int mark) {
    for (Phi phi : block.phis()) {
      home[phi.result().id()] = SHARED;
      phi.inputs().forEach(input -> use(input.value(), SHARED));
    }
    for (Instruction instruction : block.body()) {
      for (Value operand : instruction.operands()) {
        use(operand, mark);
      }
      if (instruction.result() instanceof Temp(int id, _, _)) {
        home[id] = home[id] == UNSEEN || home[id] == mark ? mark : SHARED;
      }
    }
    if (block.jump().operand() instanceof Value operand) {
      use(operand, mark);
    }
  }

  private void use(Value value, int mark) {
    if (value instanceof Temp(int id, _, _)) {
      uses[id]++;
      home[id] = home[id] == mark ? mark : SHARED;
    }
  }

  int of(Temp temp) {
    return register[temp.id()];
  }

  boolean isUsedOnce(Temp temp) {
    return uses[temp.id()] == 1;
  }

  /** A register that no temporary has. */
  int fresh() {
    return -(++size);
  }

  int size() {
    return size;
  }
}
