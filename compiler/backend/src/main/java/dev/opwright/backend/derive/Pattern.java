package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A tree, and the instructions that compute it. The root of a branch is its comparison.
 *
 * @param inputs for each register operand, the registers that it can be
 * @param result the registers that can take the result; none if there is no result
 * @param tied the input that is overwritten with the result, or -1
 * @param writesEarly whether the result is written while inputs are still to be read
 */
public record Pattern(
    Node tree,
    List<Step> steps,
    long[] inputs,
    List<Immediate> immediates,
    long result,
    int tied,
    boolean writesEarly,
    int cost) {

  public int cells() {
    int cells = 0;
    for (Step step : steps) {
      cells += step.cells();
    }
    return cells;
  }

  /** The operand that names the target of a jump, a call or a branch. */
  public Destination destination() {
    for (Step step : steps) {
      if (step.destination() instanceof Destination destination) {
        return destination;
      }
    }
    throw new IllegalStateException(tree + " has no target");
  }

  /** The sets of registers of all its operands. */
  LongStream registerSets() {
    return LongStream.concat(LongStream.of(inputs), LongStream.of(result).filter(set -> set != 0));
  }

  /** Equal for patterns that take the same registers and constants. */
  String operands() {
    return Arrays.toString(inputs) + immediates + result + " " + tied + writesEarly;
  }

  /** Equal for patterns that take the same operands to the same instructions. */
  String identity() {
    var text = new StringBuilder(operands());
    for (Step step : steps) {
      text.append(step.spelling().render(step::nameOf));
    }
    return text.toString();
  }

  /** The same, with two inputs numbered the other way round. */
  Pattern exchanged() {
    return new Pattern(
        Node.BOTTOM_UP.rewrite(
            tree, leaf -> leaf.op() == Op.INPUT ? Node.leaf(Op.INPUT, 1 - leaf.value()) : leaf),
        steps.stream().map(Step::exchanged).toList(),
        new long[] {inputs[1], inputs[0]},
        immediates,
        result,
        tied < 0 ? tied : 1 - tied,
        writesEarly,
        cost);
  }

  Pattern withResult(long registers) {
    return new Pattern(tree, steps, inputs, immediates, registers, tied, writesEarly, cost);
  }

  Pattern withTree(Node other) {
    return new Pattern(other, steps, inputs, immediates, result, tied, writesEarly, cost);
  }

  /** The same, after a pattern that has no operands. */
  Pattern after(Pattern first) {
    List<Step> all = Stream.concat(first.steps.stream(), steps.stream()).toList();
    return new Pattern(tree, all, inputs, immediates, result, tied, writesEarly, cost + first.cost);
  }

  /** The same, followed by more instructions. */
  Pattern then(List<Step> more, int moreCost) {
    List<Step> all = Stream.concat(steps.stream(), more.stream()).toList();
    return new Pattern(tree, all, inputs, immediates, result, tied, writesEarly, cost + moreCost);
  }
}
