package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;

/** Hands out a function's stack space. Sizes are in bytes. */
final class FrameSlots {
  private final Target target;
  private final TreeBuilder trees;
  private final int base;
  private final long bottom;
  private long size;

  /**
   * @param base the register that the frame is reached through
   * @param outgoing the room at the bottom for the arguments of calls
   */
  FrameSlots(Target target, TreeBuilder trees, int base, long outgoing) {
    this.target = target;
    this.trees = trees;
    this.base = base;
    this.bottom = Bits.alignUp(target.stackBias() + outgoing, target.abi().alignment());
    this.size = bottom;
  }

  long size() {
    return Bits.alignUp(size, target.abi().bytes());
  }

  Node slot(long bytes, int alignment) {
    long start = Bits.alignUp(size, Math.min(alignment, target.abi().alignment()));
    // Anything too large for memory stays so, without wrapping round.
    size = start + Math.min(bytes < 0 ? Long.MAX_VALUE : bytes, 1L << 40) + slack(alignment);
    return aligned(trees.pointer(base, start), alignment);
  }

  /** The room for rounding an address up, where the stack is less aligned than is wanted. */
  private int slack(int alignment) {
    return Math.max(0, alignment - target.abi().alignment());
  }

  private Node aligned(Node address, int alignment) {
    return slack(alignment) == 0
        ? address
        : trees.define(trees.of(Op.AND, trees.plus(address, slack(alignment)), -alignment));
  }

  /** Moves the stack pointer down; the room for arguments moves with it. */
  Node grow(Node bytes, int wanted, CallLowering calls) {
    int alignment = target.abi().alignment();
    int stack = target.abi().stack();
    Node rounded =
        trees.of(Op.AND, trees.of(Op.ADD, bytes, alignment - 1L + slack(wanted)), -alignment);
    Node cells = calls.shiftRight(Op.SHR, rounded, target.cellShift());
    trees.add(new Statement.Assign(stack, trees.of(Op.SUB, Node.register(stack), cells)));
    return aligned(trees.snapshot(trees.pointer(stack, bottom)), wanted);
  }
}
