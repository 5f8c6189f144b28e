package dev.opwright.il.opt;

import dev.opwright.il.Function;
import dev.opwright.il.Jump;
import dev.opwright.il.SourceLines;
import dev.opwright.il.Value;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.flow.Dominators;
import dev.opwright.il.flow.Loops;
import dev.opwright.il.flow.Loops.Loop;
import dev.opwright.il.opt.MutableFunction.Merge;
import dev.opwright.il.opt.MutableFunction.Node;
import java.util.HashMap;
import java.util.List;

/** Gives loops the shapes that later passes, and processors, like. */
final class LoopRotation {
  private static final int MAX_TEST_SIZE = 12;

  private LoopRotation() {}

  static boolean hasCycle(Function function) {
    var flow = new ControlFlow(function);
    return flow.nodes().stream().anyMatch(flow::startsCycle);
  }

  static Loops loopsOf(Function function) {
    var flow = new ControlFlow(function);
    return new Loops(flow, new Dominators(flow));
  }

  /** Afterwards each loop is entered from one block, which goes nowhere else. */
  static Function addPreheaders(Function function) {
    var draft = new MutableFunction(function);
    for (Loop loop : loopsOf(function).all()) {
      List<Integer> entries = loop.entries();
      int preheader = draft.add("preheader", new Jump.Goto(loop.header()));
      for (Merge phi : draft.node(loop.header()).phis) {
        Value start = phi.from(entries.getFirst());
        if (entries.size() > 1) {
          var outer = new Merge(draft.temp(phi.result().type(), ""), new HashMap<>(phi.inputs()));
          draft.node(preheader).phis.add(outer);
          start = outer.result();
        }
        phi.inputs().put(preheader, start);
      }
      entries.forEach(entry -> draft.redirect(entry, loop.header(), preheader));
    }
    return draft.finish();
  }

  /**
   * Copies the test at the top of a loop into its preheader, which leaves the original at the
   * bottom: each round then takes one branch and no jump. The output is not SSA.
   */
  static Function invert(Function function, boolean forSize) {
    var draft = new MutableFunction(function);
    for (Loop loop : loopsOf(function).all()) {
      Node header = draft.node(loop.header());
      if (SourceLines.sizeWithout(header.body) <= (forSize ? 1 : MAX_TEST_SIZE)
          && exits(function, loop, loop.header())
          && loop.latches().stream().noneMatch(latch -> exits(function, loop, latch))) {
        int preheader = loop.entries().getFirst();
        draft.duplicate(loop.header(), preheader, draft.node(preheader).body);
        draft.node(preheader).jump = header.jump;
        draft.inheritEdges(preheader, loop.header());
      }
    }
    return draft.finishIfChanged();
  }

  /** Whether a block may leave the loop, other than for a failed check. */
  private static boolean exits(Function function, Loop loop, int block) {
    for (int target : function.blocks().get(block).jump().targets()) {
      if (!loop.contains(target) && !(function.blocks().get(target).jump() instanceof Jump.Halt)) {
        return true;
      }
    }
    return false;
  }
}
