package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.select.WordFunction;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.List;

/** Lowers the tests for room on the stack of one function. */
record StackChecks(
    Abi abi, TreeBuilder trees, CallLowering calls, ProgramContext.StackCheck check) {
  private static final double RARE = 1e-6;

  /** The frame has been taken by now, so the stack pointer may even have wrapped round. */
  void onEntry() {
    require(trees.pointer(abi.stack(), check.variables()), trees.constant(check.variables()));
  }

  void beforeGrowing(Node bytes) {
    require(trees.pointer(abi.stack(), 0), bytes);
  }

  /** Goes on only if so many bytes are free below a pointer. */
  private void require(Node pointer, Node bytes) {
    Node heap =
        check.hasHeap()
            ? calls.accesses()
                .load(trees.symbol(ProgramContext.RUNTIME + "break"), abi.bytes(), false, 1)[0]
            : TreeBuilder.ZERO;
    Node level = trees.define(trees.of(Op.SUB, pointer, heap));
    Node floor = trees.symbol(check.floor());
    var overflow = new WordFunction.Block(RARE);
    var rest = new WordFunction.Block(trees.current().weight());
    if (!bytes.is(0)) {
      var next = new WordFunction.Block(rest.weight());
      leaveIf(trees.of(Op.ULT, trees.of(Op.SUB, level, floor), bytes), overflow, next);
      trees.enter(next);
    }
    leaveIf(trees.of(Op.ULT, level, floor), overflow, rest);
    trees.enter(overflow);
    trees.add(new Statement.Assign(abi.stack(), trees.constant(check.top())));
    calls.runtime("stack_overflow", List.of(), 0);
    trees.enter(rest);
  }

  private void leaveIf(Node condition, WordFunction.Block yes, WordFunction.Block no) {
    trees.current().end(condition, List.of(yes, no));
    trees.current().setTaken(RARE);
  }
}
