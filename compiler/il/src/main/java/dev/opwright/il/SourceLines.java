package dev.opwright.il;

import dev.opwright.il.Instruction.SourceLine;
import java.util.ArrayList;
import java.util.List;

/** Keeps the marks of source lines true, and out of the optimiser's decisions. */
public final class SourceLines {
  private SourceLines() {}

  /**
   * A mark holds until the next one in the text. Afterwards each block that one reaches starts with
   * its own, so that blocks can be moved.
   */
  public static Function spread(Function function) {
    var blocks = new ArrayList<Block>();
    SourceLine last = null;
    for (Block block : function.blocks()) {
      var body = new ArrayList<>(block.body());
      if (last != null && (body.isEmpty() || !(body.getFirst() instanceof SourceLine))) {
        body.addFirst(last);
      }
      for (Instruction instruction : body) {
        last = instruction instanceof SourceLine mark ? mark : last;
      }
      blocks.add(new Block(block.label(), block.phis(), body, block.jump()));
    }
    return function.withBody(blocks, function.tempCount());
  }

  /** The number of instructions that are no marks. */
  public static int sizeWithout(List<Instruction> body) {
    int size = 0;
    for (Instruction instruction : body) {
      size += instruction instanceof SourceLine ? 0 : 1;
    }
    return size;
  }
}
