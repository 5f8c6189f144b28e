package dev.opwright.backend.lower;

import dev.opwright.il.Block;
import dev.opwright.il.Builtin;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Intrinsic;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Global;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.flow.Dominators;
import dev.opwright.il.flow.Loops;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses the groups of variables whose address a function keeps in a register, and from where on.
 */
final class SharedBases {
  /** The uses of one group. */
  private static final class Uses {
    final Set<List<?>> distinct = new HashSet<>();
    int dominator = -1;
    double weight;
  }

  private final Map<Integer, List<String>> byBlock = new HashMap<>();

  SharedBases(
      Function function,
      ControlFlow flow,
      Dominators dominators,
      Loops loops,
      BlockFrequencies frequencies,
      ProgramContext linking,
      boolean forSize) {
    var groups = new LinkedHashMap<String, Uses>();
    for (int index :
        function.calls().anyMatch(it -> needsLiterals(it, linking))
            ? List.<Integer>of()
            : flow.nodes()) {
      Block block = function.blocks().get(index);
      // After a call, an address would have to be built anew.
      int stretch = 0;
      for (Instruction instruction : block.body()) {
        for (Value operand : instruction.operands()) {
          if (operand instanceof Global global
              && linking.positionOf(global.name()) instanceof ProgramContext.Position position) {
            Uses uses = groups.computeIfAbsent(position.base(), _ -> new Uses());
            uses.weight +=
                uses.distinct.add(List.of(global.name(), offsetOf(instruction), index, stretch))
                    ? frequencies.of(index)
                    : 0;
            uses.dominator = uses.dominator < 0 ? index : uses.dominator;
            while (!dominators.dominates(uses.dominator, index)) {
              uses.dominator = dominators.immediate(uses.dominator);
            }
          }
        }
        stretch += instruction instanceof Call ? 1 : 0;
      }
    }
    // Where there are calls, the register must be saved as well.
    int least = function.calls().findAny().isPresent() ? 5 : 3;
    groups.forEach(
        (base, uses) -> {
          int block = uses.dominator;
          while (loops.depth(block) > 0) {
            block = dominators.immediate(block);
          }
          if (forSize
              ? uses.distinct.size() >= least
              : uses.weight >= least * frequencies.of(block) && uses.distinct.size() > 1) {
            byBlock.computeIfAbsent(block, _ -> new ArrayList<>()).add(base);
          }
        });
  }

  private static long offsetOf(Instruction use) {
    return use instanceof BinaryOp(_, _, _, Const(long offset)) ? offset : 0;
  }

  /** Assembly may take an address as a constant, and no register survives {@code longjmp}. */
  private static boolean needsLiterals(Call call, ProgramContext linking) {
    return call.callee() instanceof Global(String name, _, _)
        && (linking.assembly(name) != null
            || name.startsWith(Intrinsic.PREFIX)
            || name.equals(Builtin.SETJMP.symbol()));
  }

  /** The first variables of the groups whose address is taken at the start of a block. */
  List<String> startingIn(int block) {
    return byBlock.getOrDefault(block, List.of());
  }
}
