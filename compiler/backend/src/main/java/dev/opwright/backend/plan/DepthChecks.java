package dev.opwright.backend.plan;

import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.il.AbiType;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Jump;
import dev.opwright.il.Program;
import dev.opwright.il.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets a program recurse on a small stack of return addresses, where no jump can stand for a call.
 * The functions of its cycles count themselves, and report an overflow in time.
 */
final class DepthChecks {
  private DepthChecks() {}

  /** Null if the calls outside any cycle may already be more than {@code room}. */
  static @Nullable Program added(Program program, Calls calls, long room) {
    var depths = new HashMap<String, Long>();
    for (List<String> group : calls.calleesFirst()) {
      long below = calls.mostOfCallees(group, depths);
      group.forEach(it -> depths.put(it, below + (calls.isCyclic(it) ? 0 : 1)));
    }
    long left = room - depths.values().stream().mapToLong(it -> it).max().orElse(0);
    if (left < 0) {
      return null;
    }
    return program.mapFunctions(it -> calls.isCyclic(it.name()) ? counting(it, left) : it);
  }

  /** The same for the functions that other objects may enter again while they are active. */
  static Program addedTo(Program program, Set<String> functions, long limit) {
    return program.mapFunctions(it -> functions.contains(it.name()) ? counting(it, limit) : it);
  }

  private static Function counting(Function function, long limit) {
    var blocks = new ArrayList<Block>();
    for (Block block : function.blocks()) {
      var body = new ArrayList<>(block.body());
      if (blocks.isEmpty()) {
        body.addFirst(
            call("deeper", List.of(new Instruction.Argument(AbiType.SubWord.UH, Value.of(limit)))));
      }
      if (block.jump() instanceof Jump.Return) {
        body.add(call("shallower", List.of()));
      }
      blocks.add(new Block(block.label(), block.phis(), body, block.jump()));
    }
    return function.withBody(blocks, function.tempCount());
  }

  private static Instruction call(String routine, List<Instruction.Argument> arguments) {
    return new Instruction.Call(
        null,
        null,
        Value.global(ProgramContext.RUNTIME + routine),
        arguments,
        Instruction.Call.FIXED);
  }
}
