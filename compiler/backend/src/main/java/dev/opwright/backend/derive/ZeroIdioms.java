package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** Derives patterns that start a constant from a register that holds anything. */
final class ZeroIdioms {
  private ZeroIdioms() {}

  /** The patterns that follow from others, for a processor that loads no constant outright. */
  static List<Pattern> fromAnything(List<Pattern> patterns) {
    var found = new ArrayList<Pattern>();
    for (Pattern pattern : patterns) {
      Node tree = pattern.tree();
      if (pattern.writesEarly()) {
        continue;
      }
      if (clears(pattern)) {
        found.add(onItself(pattern, Node.constant(0), List.of()));
      } else if (tree.op() == Op.OR
          && tree.right().op() == Op.IMMEDIATE
          && tree.left().hasConstant(Op.AND)
          && tree.left().left().op() == Op.INPUT) {
        long kept = tree.left().right().value();
        int seam = Long.numberOfTrailingZeros(kept);
        if (seam > 0 && kept == -1L << seam) {
          Node low = Node.sized(Op.LOW_BITS, seam, tree.right());
          found.add(onItself(pattern, low, pattern.immediates()));
        }
      }
    }
    return found;
  }

  /** Whether it gives zero from one register twice, or from a register and a zero. */
  private static boolean clears(Pattern pattern) {
    Node tree = pattern.tree();
    if (tree.arity() != 2
        || tree.left().op() != Op.INPUT
        || LongStream.of(pattern.inputs()).anyMatch(set -> Long.bitCount(set) == 1)) {
      return false;
    }
    return tree.right().op() == Op.IMMEDIATE
        ? tree.op() == Op.AND && pattern.immediates().getFirst().holds(Node.constant(0))
        : tree.right().op() == Op.INPUT && (tree.op() == Op.SUB || tree.op() == Op.XOR);
  }

  /** The same instructions with the result as every input, and zero for a dropped immediate. */
  private static Pattern onItself(Pattern pattern, Node tree, List<Immediate> immediates) {
    UnaryOperator<Step.Filler> change =
        filler ->
            switch (filler) {
              case Step.Input input -> new Step.Result(input.slot());
              case Step.Constant(int index) when immediates.isEmpty() ->
                  new Step.Text(pattern.immediates().get(index).text(0));
              default -> filler;
            };
    List<Step> steps = pattern.steps().stream().map(step -> step.withFillers(change)).toList();
    long result = LongStream.of(pattern.inputs()).reduce(pattern.result(), (a, b) -> a & b);
    return new Pattern(tree, steps, new long[0], immediates, result, -1, false, pattern.cost());
  }
}
