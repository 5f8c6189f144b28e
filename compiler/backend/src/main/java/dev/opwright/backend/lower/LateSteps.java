package dev.opwright.backend.lower;

import dev.opwright.il.Binary;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Jump;
import dev.opwright.il.Phi;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Moves each step of a counter or a pointer behind the last use of its old value, so that both can
 * have one home. If the block's branch tests the old value, the step goes on the edge.
 */
public final class LateSteps {
  private final List<Block> blocks;
  private final int[] uses;

  private LateSteps(Function function) {
    blocks = new ArrayList<>(function.blocks());
    uses = ValueWords.useCounts(function);
  }

  /** Takes and gives SSA form. */
  public static Function apply(Function function) {
    var steps = new LateSteps(function);
    IntStream.range(0, function.blocks().size()).forEach(steps::sink);
    return function.withBody(steps.blocks, function.tempCount());
  }

  private static boolean isStep(Instruction instruction, Map<Value, Instruction> waiting) {
    return instruction
                instanceof Instruction.BinaryOp(Temp result, Binary op, Temp _, Value.Const _)
            && op == Binary.ADD
            && !result.type().isFloat()
        || instruction instanceof Instruction.UnaryOp(_, Unary how, Value operand)
            && how.keptBits() > 0
            && waiting.containsKey(operand);
  }

  private void sink(int index) {
    Block block = blocks.get(index);
    var body = new ArrayList<Instruction>();
    var waiting = new LinkedHashMap<Value, Instruction>();
    for (Instruction instruction : block.body()) {
      if (isStep(instruction, waiting)) {
        waiting.put(instruction.result(), instruction);
      } else {
        instruction.operands().forEach(it -> release(it, waiting, body));
        body.add(instruction);
      }
    }
    Jump jump = block.jump();
    if (jump instanceof Jump.Branch branch
        && branch.ifTrue() != branch.ifFalse()
        && !waiting.isEmpty()) {
      release(branch.condition(), waiting, body);
      var tested = new HashSet<>(Set.of(branch.condition()));
      for (Instruction each : body.reversed()) {
        boolean leads = each instanceof Instruction.Compare || each instanceof Instruction.UnaryOp;
        tested.addAll(leads && tested.contains(each.result()) ? each.operands() : List.of());
      }
      jump =
          new Jump.Branch(
              branch.condition(),
              onEdge(index, branch.ifTrue(), tested, waiting),
              onEdge(index, branch.ifFalse(), tested, waiting));
    }
    body.addAll(waiting.values());
    blocks.set(index, new Block(block.label(), blocks.get(index).phis(), body, jump));
  }

  private static void release(
      Value value, Map<Value, Instruction> waiting, List<Instruction> body) {
    if (waiting.remove(value) instanceof Instruction step) {
      release(step.operands().getFirst(), waiting, body);
      body.add(step);
    }
  }

  /** Gives the block that a branch is to lead to. */
  private int onEdge(int from, int to, Set<Value> tested, Map<Value, Instruction> waiting) {
    var moved = new ArrayList<Instruction>();
    Block target = blocks.get(to);
    for (Phi phi : target.phis()) {
      Value old = phi.from(from);
      while (waiting.get(old) instanceof Instruction step && uses[((Temp) old).id()] == 1) {
        old = step.operands().getFirst();
      }
      if (tested.contains(old)) {
        release(phi.from(from), waiting, moved);
      }
    }
    if (moved.isEmpty()) {
      return to;
    }
    int edge = blocks.size();
    blocks.add(new Block("step", List.of(), moved, new Jump.Goto(to)));
    blocks.set(to, target.enteredThrough(from, edge));
    return edge;
  }
}
