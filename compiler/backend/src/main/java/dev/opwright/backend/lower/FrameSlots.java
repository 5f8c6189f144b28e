package dev.opwright.backend.lower;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.FrameNeeds;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.il.Builtin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands out a function's space for variables: on the stack, or static. Sizes are in bytes. */
final class FrameSlots {
  private final Target target;
  private final Abi abi;
  private final TreeBuilder trees;
  private final CallLowering calls;
  private final List<Integer> base;
  private final @Nullable String staticFrame;
  private final long bottom;
  private long size;
  private long staticSize;
  private int staticAlignment = 1;
  private @Nullable Node block;
  private long blockSize;

  /**
   * @param base the registers that the frame is reached through
   * @param outgoing the room at the bottom for the arguments of calls
   * @param staticFrame the symbol of its variables, if it is never active twice
   */
  FrameSlots(
      Target target,
      TreeBuilder trees,
      CallLowering calls,
      List<Integer> base,
      long outgoing,
      @Nullable String staticFrame) {
    this.target = target;
    this.abi = target.abi();
    this.trees = trees;
    this.calls = calls;
    this.base = base;
    this.staticFrame = staticFrame;
    this.bottom = Bits.alignUp(target.stackBias() + outgoing, abi.alignment());
    this.size = bottom;
  }

  FrameNeeds needs(long home, boolean moves, FrameNeeds.Kind kind) {
    return new FrameNeeds(
        bottom,
        Bits.alignUp(size, abi.bytes()),
        home,
        base,
        moves,
        kind,
        staticSize,
        staticAlignment);
  }

  Node slot(long bytes, int alignment) {
    // Anything too large for memory stays so, without wrapping round.
    long bounded = Math.min(bytes < 0 ? Long.MAX_VALUE : bytes, 1L << 40);
    if (staticFrame != null) {
      long start = Bits.alignUp(staticSize, Math.max(alignment, abi.bytes()));
      staticSize = start + bounded;
      staticAlignment = Math.max(staticAlignment, Math.max(alignment, abi.bytes()));
      return trees.plus(trees.symbol(staticFrame), start);
    }
    long start = Bits.alignUp(size, Math.min(alignment, abi.alignment()));
    size = start + bounded + slack(alignment);
    return aligned(
        abi.reloads() ? part(FrameNeeds.VARIABLES, start) : trees.pointer(base, start), alignment);
  }

  /** An address in a part of the frame whose offset is still open. */
  Node part(String name, long offset) {
    Node distance = Node.of(Symbol.of(name, abi.pointerBits()).plus(offset));
    return Node.of(abi.pointerWords() > 1 ? Op.ADD_WIDE : Op.ADD, trees.pointer(base, 0), distance);
  }

  /** Where the arguments of a call go that lie on the stack. */
  Node outgoing() {
    return trees.pointer(
        abi.reloads() && !trees.movesStack ? base : abi.stack(), target.stackBias());
  }

  /** Room for the arguments of one call, which the next call may use again. */
  Node block(long bytes) {
    if (block == null || bytes > blockSize) {
      block = slot(bytes, abi.bytes());
      blockSize = bytes;
    }
    return block;
  }

  /** The room for rounding an address up, where the stack is less aligned than is wanted. */
  private int slack(int alignment) {
    return Math.max(0, alignment - abi.alignment());
  }

  private Node aligned(Node address, int alignment) {
    if (slack(alignment) == 0) {
      return address;
    }
    WideArithmetic wide = calls.wide();
    return trees.address(
        wide.bitwise(
            Op.AND,
            wide.words(trees.plus(address, slack(alignment))),
            wide.words(trees.addressOf(-alignment))));
  }

  private Node[] stack() {
    return abi.stack().stream().map(it -> trees.snapshot(Node.register(it))).toArray(Node[]::new);
  }

  private void set(List<Integer> registers, Node[] words) {
    Node[] ready =
        Stream.of(words)
            .map(it -> registers.size() > 1 ? trees.snapshot(it) : it)
            .toArray(Node[]::new);
    IntStream.range(0, registers.size())
        .forEach(it -> trees.add(new Statement.Assign(registers.get(it), ready[it])));
  }

  /** Sets the stack pointer to an address in cells. */
  void setStack(long address) {
    set(abi.stack(), calls.wide().words(trees.addressOf(address)));
  }

  /** Moves the stack pointer down; the room for arguments moves with it. */
  Node grow(Node[] bytes, int wanted) {
    WideArithmetic wide = calls.wide();
    int alignment = abi.alignment();
    Node[] cells =
        wide.bitwise(
            Op.AND,
            wide.add(bytes, wide.words(trees.addressOf(alignment - 1L + slack(wanted)))),
            wide.words(trees.addressOf(-alignment)));
    cells[0] = trees.define(calls.shiftRight(Op.SHR, cells[0], target.cellShift()));
    set(abi.stack(), wide.subtract(stack(), cells));
    return aligned(
        trees.address(
            Stream.of(wide.words(trees.pointer(abi.stack(), bottom)))
                .map(trees::snapshot)
                .toArray(Node[]::new)),
        wanted);
  }

  /** Gives the call's result, if it has one. */
  Node[] builtin(Builtin builtin, List<Node[]> arguments) {
    MemoryLowering memory = calls.accesses();
    WideArithmetic wide = calls.wide();
    int pointer = abi.pointerBits() / 8;
    List<Integer> result = Convention.results(abi, Math.max(1, abi.intBits() / abi.bits()));
    switch (builtin) {
      case STACK_SAVE -> {
        return stack();
      }
      case STACK_RESTORE -> set(abi.stack(), arguments.getFirst());
      case SETJMP -> {
        String resume = trees.newLabel();
        Node buffer = trees.address(arguments.getFirst());
        memory.store(buffer, pointer, stack());
        memory.store(
            trees.plus(buffer, pointer),
            pointer,
            base.stream().map(Node::register).toArray(Node[]::new));
        memory.store(trees.plus(buffer, 2L * pointer), pointer, wide.words(trees.label(resume)));
        var zeros = new LinkedHashMap<Integer, Node>();
        result.forEach(it -> zeros.put(it, TreeBuilder.ZERO));
        trees.add(new Statement.Ready(new Code.Call("", null, calls.assign(zeros), resume)));
        return calls.receive(result);
      }
      case LONGJMP -> {
        Node buffer = trees.address(arguments.getFirst());
        List<Node[]> saved =
            IntStream.range(0, 3)
                .mapToObj(
                    it ->
                        Stream.of(
                                memory.load(
                                    trees.plus(buffer, (long) it * pointer),
                                    pointer,
                                    false,
                                    abi.pointerWords()))
                            .map(trees::snapshot)
                            .toArray(Node[]::new))
                .toList();
        var value = new LinkedHashMap<Integer, Node>();
        IntStream.range(0, result.size())
            .forEach(it -> value.put(result.get(it), trees.snapshot(arguments.getLast()[it])));
        // Nothing may be read from this frame once it is left.
        Node[] goal = saved.getLast();
        if (!abi.reloads()) {
          int register =
              abi.homes().stream()
                  .filter(
                      it -> !result.contains(it) && !abi.frame().contains(it) && it != abi.link())
                  .findFirst()
                  .orElseThrow();
          value.put(register, goal[0]);
          value.put(abi.frame().getFirst(), saved.get(1)[0]);
          goal = new Node[] {Node.register(register)};
        }
        Code.Handover handover = calls.assign(value);
        set(abi.stack(), saved.getFirst());
        set(abi.reloads() ? abi.frame() : List.of(), saved.get(1));
        trees.add(
            new Statement.Call(
                trees.address(goal, target.description().code()), handover, trees.newLabel()));
      }
      case NEXT_OUTPUT -> throw new NoWay("an output that no inline assembly gives");
    }
    return new Node[] {TreeBuilder.ZERO};
  }
}
