package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Builtin;
import java.util.stream.IntStream;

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

  /** Gives the call's result, if it has one. */
  Node builtin(Builtin builtin, Node[] arguments, CallLowering calls) {
    Abi abi = target.abi();
    MemoryLowering memory = calls.accesses();
    int size = abi.bytes();
    int result = abi.results().getFirst();
    switch (builtin) {
      case STACK_SAVE -> {
        return trees.snapshot(Node.register(abi.stack()));
      }
      case STACK_RESTORE -> trees.add(new Statement.Assign(abi.stack(), arguments[0]));
      case SETJMP -> {
        String resume = ".Lresume" + trees.newRegister() + "." + trees.function;
        memory.store(arguments[0], size, Node.register(abi.stack()));
        memory.store(trees.plus(arguments[0], size), size, Node.register(base));
        memory.store(trees.plus(arguments[0], 2L * size), size, trees.label(resume));
        trees.add(new Statement.Assign(result, TreeBuilder.ZERO));
        trees.add(new Statement.Ready(new Code.Call(resume, null, new int[] {result})));
        return trees.snapshot(Node.register(result));
      }
      case LONGJMP -> {
        int goal =
            abi.saved().getFirst() == abi.saved().getLast()
                ? abi.arguments().getLast()
                : abi.saved().getFirst();
        Node[] words =
            IntStream.range(0, 3)
                .mapToObj(
                    it ->
                        trees.snapshot(
                            memory
                                .load(trees.plus(arguments[0], (long) it * size), size, false, 1)[
                                0]))
                .toArray(Node[]::new);
        trees.add(new Statement.Assign(result, arguments[1]));
        trees.add(new Statement.Assign(goal, words[2]));
        trees.add(new Statement.Assign(abi.stack(), words[0]));
        trees.add(new Statement.Assign(abi.saved().getLast(), words[1]));
        trees.add(
            new Statement.Call(Node.register(goal), new int[] {result, abi.saved().getLast()}));
      }
      case NEXT_OUTPUT -> throw new Selector.NoWay("inline assembly");
    }
    return TreeBuilder.ZERO;
  }
}
