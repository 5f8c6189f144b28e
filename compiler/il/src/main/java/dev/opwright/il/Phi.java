package dev.opwright.il;

import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** Chooses a value by the block that control came from. A block's phis are assigned at once. */
public record Phi(Temp result, List<Input> inputs) {
  /** The value on arrival from the block with an index. */
  public record Input(int block, Value value) {}

  public Phi {
    inputs = List.copyOf(inputs);
  }

  /** The value on arrival from a predecessor. */
  public Value from(int block) {
    // The optimiser leaves them in order, and the join after a switch may have thousands.
    int found =
        inputs.size() < 16
            ? -1
            : Collections.binarySearch(
                inputs, new Input(block, result), Comparator.comparingInt(Input::block));
    if (found >= 0) {
      return inputs.get(found).value();
    }
    for (Input input : inputs) {
      if (input.block() == block) {
        return input.value();
      }
    }
    throw new IllegalArgumentException(result + " has no input from block " + block);
  }

  public Phi map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
    var mapped = new ArrayList<Input>(inputs.size());
    for (Input input : inputs) {
      mapped.add(new Input(input.block(), use.apply(input.value())));
    }
    return new Phi(define.apply(result), mapped);
  }
}
