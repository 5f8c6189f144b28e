package dev.opwright.il.flow;

import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Phi;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import dev.opwright.passes.dataflow.Dataflow;
import dev.opwright.passes.dataflow.Merge;
import dev.opwright.passes.dataflow.Solution;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The temporaries that are live at the edges of each reachable block, as sorted ids. A phi reads at
 * the end of a predecessor, and its result is not live on entry. The function need not be SSA.
 */
public final class Liveness {
  private final SortedIds sets;
  private final List<int[]> readByPhis = new ArrayList<>();
  private final List<int[]> read = new ArrayList<>();
  private final List<int[]> written = new ArrayList<>();
  private final Solution<Integer, int[]> solution;

  public Liveness(Function function, ControlFlow flow) {
    sets = new SortedIds(function.tempCount());
    List<Block> blocks = function.blocks();
    var leaving = new ArrayList<Set<Integer>>();
    blocks.forEach(_ -> leaving.add(new TreeSet<>()));
    for (Block block : blocks) {
      for (Phi phi : block.phis()) {
        phi.inputs().forEach(input -> note(input.value(), leaving.get(input.block())));
      }
    }
    for (int index = 0; index < blocks.size(); index++) {
      summarize(blocks.get(index), leaving.get(index));
    }
    solution =
        Dataflow.backward(flow, sets, Merge.UNION)
            .solve(
                (block, after) ->
                    sets.join(read.get(block), sets.minus(after, written.get(block))));
  }

  private void summarize(Block block, Set<Integer> live) {
    readByPhis.add(SortedIds.of(live));
    var assigned = new TreeSet<Integer>();
    if (block.jump().operand() instanceof Value operand) {
      note(operand, live);
    }
    for (Instruction instruction : block.body().reversed()) {
      if (instruction.result() instanceof Temp result) {
        assigned.add(result.id());
        live.remove(result.id());
      }
      instruction.operands().forEach(operand -> note(operand, live));
    }
    for (Phi phi : block.phis()) {
      assigned.add(phi.result().id());
      live.remove(phi.result().id());
    }
    read.add(SortedIds.of(live));
    written.add(SortedIds.of(assigned));
  }

  private static void note(Value value, Set<Integer> live) {
    if (value instanceof Temp temp) {
      live.add(temp.id());
    }
  }

  public int[] liveIn(int block) {
    return solution.in(block).clone();
  }

  public int[] liveOut(int block) {
    return sets.join(solution.out(block), readByPhis.get(block));
  }
}
