package dev.opwright.il.opt;

import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Jump;
import dev.opwright.il.SourceLines;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.opt.MutableFunction.Merge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/**
 * Jump threading. Where the constants that one edge gives to phis decide the branches that follow,
 * the edge gets its own copy of the way there, without the branches.
 */
final class JumpThreading {
  private static final int MAX_BLOCKS = 8;
  private static final int MAX_COPIED = 10;
  private static final int MAX_COPIED_FOR_SIZE = 2;

  private JumpThreading() {}

  /** Gives the same object if there is no such edge. */
  static Function apply(Function function, Type pointer, boolean forSize) {
    var draft = new MutableFunction(function);
    var flow = new ControlFlow(function);
    for (int join : flow.nodes()) {
      if (draft.node(join).phis.isEmpty()) {
        continue;
      }
      for (int before : flow.predecessors(join)) {
        List<Integer> way =
            decidedWay(
                function, draft, flow, before, join, forSize ? MAX_COPIED_FOR_SIZE : MAX_COPIED);
        if (!way.isEmpty()) {
          int copy = draft.add("threaded", new Jump.Goto(way.getLast()));
          for (int i = 1; i < way.size() - 1; i++) {
            draft.duplicate(way.get(i), way.get(i - 1), draft.node(copy).body);
          }
          draft.inheritEdges(copy, way.get(way.size() - 2));
          draft.redirect(before, join, copy);
        }
      }
    }
    return draft.size() == function.blocks().size()
        ? function
        : Ssa.construct(draft.finish(), pointer);
  }

  /** The blocks from an edge's start to the target of the last branch that it decides, or none. */
  private static List<Integer> decidedWay(
      Function function, MutableFunction draft, ControlFlow flow, int before, int join, int room) {
    var way = new ArrayList<>(List.of(before, join));
    var constants = new HashMap<Value, Value>();
    int decided = 0;
    int copied = 0;
    // Passing a loop's header would give the loop a second entry.
    while (way.size() < MAX_BLOCKS && !flow.startsCycle(way.getLast())) {
      Block block = function.blocks().get(way.getLast());
      copied += SourceLines.sizeWithout(block.body());
      if (copied > room) {
        break;
      }
      for (Merge phi : draft.node(way.getLast()).phis) {
        Value input = phi.from(way.get(way.size() - 2));
        if (constants.getOrDefault(input, input) instanceof Const constant) {
          constants.put(phi.result(), constant);
        }
      }
      for (Instruction instruction : block.body()) {
        Instruction known = instruction.mapOperands(value -> constants.getOrDefault(value, value));
        if (instruction.result() instanceof Temp result && Algebra.fold(known) instanceof Const c) {
          constants.put(result, c);
        }
      }
      if (block.jump() instanceof Jump.Goto(int next)) {
        way.add(next);
      } else if (block.jump() instanceof Jump.Branch(Value condition, int ifTrue, int ifFalse)
          && constants.get(condition) instanceof Const(long truth)) {
        way.add((int) truth != 0 ? ifTrue : ifFalse);
        decided = way.size();
      } else if (block.jump() instanceof Jump.Table(Value index, List<Integer> entries)
          && constants.get(index) instanceof Const(long at)
          && at >= 0
          && at < entries.size()) {
        way.add(entries.get((int) at));
        decided = way.size();
      } else {
        break;
      }
    }
    return way.subList(0, decided);
  }
}
