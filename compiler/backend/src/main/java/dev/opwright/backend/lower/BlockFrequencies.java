package dev.opwright.backend.lower;

import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Jump;
import dev.opwright.il.Relation;
import dev.opwright.il.Value;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.flow.Loops;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Guesses how often blocks run: loops go round, and paths that end the program are rare. */
final class BlockFrequencies {
  private static final double ROUNDS = 8;
  private static final double RARE = 0.001;

  // The odds of entering a loop rather than passing it by, and of two values being equal.
  private static final double ENTERS = 5;
  private static final double EQUAL = 0.7;

  private final Function function;

  private final ControlFlow flow;
  private final Loops loops;
  private final double[] weights;
  private final BitSet doomed = new BitSet();

  BlockFrequencies(Function function, ControlFlow flow, Loops loops, Predicate<Block> stops) {
    this.function = function;
    this.flow = flow;
    this.loops = loops;
    weights = new double[flow.size()];
    for (int block : flow.nodes().reversed()) {
      List<Integer> next = flow.successors(block);
      doomed.set(
          block,
          stops.test(function.blocks().get(block))
              || !next.isEmpty() && next.stream().allMatch(doomed::get));
    }
    for (int block : flow.nodes()) {
      double weight = block == 0 ? 1 : 0;
      for (int from : flow.predecessors(block)) {
        weight += flow.rank(from) < flow.rank(block) ? of(from, block) : 0;
      }
      // Bounds keep long chains of branches from fading to nothing.
      double floor =
          doomed.get(block) ? RARE * RARE : Math.pow(ROUNDS / 2, loops.depth(block)) / 64;
      weights[block] =
          Math.clamp(
              flow.startsCycle(block) ? weight * ROUNDS : weight, Math.min(floor, 1e12), 1e12);
    }
  }

  double of(int block) {
    return weights[block];
  }

  double of(int from, int to) {
    if (flow.successors(from).size() > 2) {
      return weights[from] / flow.successors(from).size();
    }
    double all = 0;
    for (int next : flow.successors(from)) {
      all += odds(from, next);
    }
    return weights[from] * odds(from, to) / all;
  }

  private double odds(int from, int to) {
    boolean leaves = loops.innermost(from) instanceof Loops.Loop loop && !loop.contains(to);
    return doomed.get(to)
        ? RARE
        : leaves
            ? 1 / (ROUNDS - 1)
            : entersLoop(from, to) ? ENTERS : isOnEquality(from, to) ? EQUAL : 1;
  }

  private boolean entersLoop(int from, int to) {
    int next = flow.successors(to).size() == 1 ? flow.successors(to).getFirst() : to;
    return loops.depth(to) > loops.depth(from) || loops.depth(next) > loops.depth(from);
  }

  private boolean isOnEquality(int from, int to) {
    Block block = function.blocks().get(from);
    if (!(block.jump() instanceof Jump.Branch(Value condition, int ifTrue, int ifFalse))) {
      return false;
    }
    for (Instruction instruction : block.body().reversed()) {
      if (instruction instanceof Compare test && test.result().equals(condition)) {
        return test.relation() == Relation.EQ
            ? to == ifTrue
            : test.relation() == Relation.NE && to == ifFalse;
      }
    }
    return to == ifFalse;
  }
}
