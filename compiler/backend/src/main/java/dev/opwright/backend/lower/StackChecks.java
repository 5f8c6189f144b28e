package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.select.WordFunction;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.List;
import java.util.stream.Stream;

/** Lowers the tests for room on the stack of one function. */
record StackChecks(
    Abi abi,
    TreeBuilder trees,
    CallLowering calls,
    Branches branches,
    ProgramContext.StackCheck check) {
  private static final double RARE = 1e-6;

  /** The frame has been taken by now, so the stack pointer may even have wrapped round. */
  void onEntry() {
    require(
        trees.pointer(abi.stack(), check.variables()),
        calls.wide().words(trees.addressOf(check.variables())));
  }

  void beforeGrowing(Node[] bytes) {
    require(trees.pointer(abi.stack(), 0), bytes);
  }

  /** Goes on only if so many bytes are free below a pointer. */
  private void require(Node pointer, Node[] bytes) {
    WideArithmetic wide = calls.wide();
    Node[] level = wide.words(pointer);
    if (check.hasHeap()) {
      level =
          wide.subtract(
              level,
              calls
                  .accesses()
                  .load(
                      trees.symbol(ProgramContext.RUNTIME + "break"),
                      abi.pointerBits() / 8,
                      false,
                      abi.pointerWords()));
    }
    Stream.of(level).forEach(trees::define);
    Node[] floor = wide.words(trees.symbol(check.floor()));
    var overflow = new WordFunction.Block(RARE);
    var rest = new WordFunction.Block(trees.current().weight());
    if (!Stream.of(bytes).allMatch(it -> it.is(0))) {
      var next = new WordFunction.Block(rest.weight());
      branches.decide(
          new IntegerLowering.Comparison(Op.ULT, wide.subtract(level, floor), bytes),
          overflow,
          next,
          RARE);
      trees.enter(next);
    }
    branches.decide(new IntegerLowering.Comparison(Op.ULT, level, floor), overflow, rest, RARE);
    trees.enter(overflow);
    calls.locals().setStack(check.top());
    calls.runtime("stack_overflow", List.of());
    trees.enter(rest);
  }
}
