package dev.opwright.il.opt;

import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Jump;
import dev.opwright.il.SourceLines;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.opt.MutableFunction.Merge;
import dev.opwright.il.opt.MutableFunction.Node;
import java.util.List;

/**
 * Lets jumps skip empty blocks, and joins each block to a sole predecessor that only goes to it.
 */
final class BranchFolding {
  private BranchFolding() {}

  static Function simplify(Function function) {
    if (isTight(function)) {
      return function;
    }
    var draft = new MutableFunction(function);
    // Backwards, so that a chain of empty blocks is already short when it is met.
    for (int block = draft.size() - 1; block >= 0; block--) {
      Node node = draft.node(block);
      for (int target : node.jump.targets()) {
        skipIfEmpty(draft, block, target);
      }
      if (node.jump instanceof Jump.Branch(_, int ifTrue, int ifFalse) && ifTrue == ifFalse) {
        node.jump = new Jump.Goto(ifTrue);
      }
    }
    ControlFlow flow = draft.flow();
    for (int block : flow.nodes()) {
      Node node = draft.node(block);
      while (node.jump instanceof Jump.Goto(int next) && flow.predecessors(next).size() == 1) {
        Node absorbed = draft.node(next);
        for (Merge phi : absorbed.phis) {
          draft.replace(phi.result(), phi.from(block));
        }
        node.body.addAll(absorbed.body);
        node.jump = absorbed.jump;
        absorbed.jump = new Jump.Halt();
        draft.inheritEdges(block, next);
      }
    }
    return draft.finish();
  }

  /** Whether there is plainly nothing to skip or to join. */
  private static boolean isTight(Function function) {
    List<Block> blocks = function.blocks();
    int[] entries = new int[blocks.size()];
    blocks.forEach(block -> block.jump().targets().forEach(it -> entries[it]++));
    for (Block block : blocks) {
      if (block.jump() instanceof Jump.Goto(int next)
              && (entries[next] == 1
                  || block.phis().isEmpty()
                      && SourceLines.sizeWithout(block.body()) == 0
                      && block != blocks.getFirst())
          || block.jump() instanceof Jump.Branch(_, int ifTrue, int ifFalse) && ifTrue == ifFalse) {
        return false;
      }
    }
    return true;
  }

  private static void skipIfEmpty(MutableFunction draft, int block, int middle) {
    Node empty = draft.node(middle);
    if (!empty.phis.isEmpty()
        || SourceLines.sizeWithout(empty.body) > 0
        || !(empty.jump instanceof Jump.Goto(int target))) {
      return;
    }
    var phis = draft.node(target).phis;
    Jump jump = draft.node(block).jump;
    if (!(jump instanceof Jump.Table table ? table.entries() : jump.targets()).contains(target)
        || phis.stream().allMatch(phi -> phi.from(block).equals(phi.from(middle)))) {
      phis.forEach(phi -> phi.inputs().put(block, phi.from(middle)));
      draft.redirect(block, middle, target);
    }
  }
}
