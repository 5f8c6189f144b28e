package dev.opwright.backend.machine;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.FrameNeeds;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.StackMove;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.DoubleWords;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a function's entry and exits where operands are reloaded. They are operations like the
 * rest, around which only pushes and pops are put afterwards. From the stack pointer up, the frame
 * holds arguments of calls, spilled values, variables, and what is saved without a push.
 */
final class ReloadFrame {
  private final MachineFunction function;
  private final Selector selector;
  private final Target target;
  private final Abi abi;
  private final List<StackMove> pushes = new ArrayList<>();
  private final List<Integer> stored = new ArrayList<>();
  private final long variables;
  private final long size;
  private final long pushed;
  private final boolean hasBase;

  /** {@code kept} are the registers that it must give back as it found them. */
  ReloadFrame(MachineFunction function, Selector selector, long spilled, long kept) {
    this.function = function;
    this.selector = selector;
    this.target = selector.target();
    this.abi = target.abi();
    FrameNeeds needs = function.frame;
    variables = needs.outgoing() + spilled;
    long lower = needs.locals() + spilled;
    boolean isUsed =
        lower > target.stackBias()
            || needs.moves()
            || function.resumes()
            || function
                .code()
                .anyMatch(it -> IntStream.of(it.inputs()).anyMatch(needs.base()::contains));
    hasBase = isUsed && !needs.base().equals(abi.stack());
    var wanted = new TreeSet<>(Abi.members(kept));
    wanted.removeAll(abi.frame());
    wanted.addAll(
        (hasBase || function.resumes()) && function.blocks.stream().anyMatch(MachineBlock::returns)
            ? abi.frame()
            : List.of());
    for (StackMove move :
        needs.kind() == FrameNeeds.Kind.SOFT ? List.<StackMove>of() : target.rules().stackMoves()) {
      if (wanted.containsAll(move.units())) {
        pushes.add(move);
        move.units().forEach(wanted::remove);
      }
    }
    stored.addAll(wanted);
    pushed = pushes.stream().mapToLong(StackMove::cells).sum() << target.cellShift();
    long whole = lower + (long) stored.size() * abi.bytes() - target.stackBias();
    size =
        whole <= 0
            ? 0
            : Bits.alignUp(whole + pushed + target.pushed(), abi.alignment())
                - pushed
                - target.pushed();
  }

  long size() {
    return size + pushed;
  }

  /** Adds the operations that take and free the frame, and gives its parts their offsets. */
  int[] lay(int[] homes) {
    int count = function.registerCount();
    for (MachineBlock block : function.blocks) {
      block.code.replaceAll(this::resolved);
      if (block.returns()) {
        block.code.addAll(block.code.size() - 1, exit());
      }
    }
    List<Code> first = function.blocks.getFirst().code;
    int start = 0;
    while (start < first.size()
        && (first.get(start) instanceof Code.Receive || first.get(start) instanceof Code.Source)) {
      start++;
    }
    first.addAll(start, entry());
    if (function.registerCount() > count) {
      throw new NoWay("a frame with no register to spare");
    }
    return homes;
  }

  private Code resolved(Code code) {
    return switch (code) {
      case Code.Operation it ->
          new Code.Operation(it.results(), it.tree().mapLeaves(this::resolved), it.isVolatile());
      case Code.Link it ->
          new Code.Link(
              it.op(), it.results(), resolved(it.left()), resolved(it.right()), it.position());
      default -> code;
    };
  }

  private Node resolved(Node leaf) {
    String name = leaf.op() == Op.SYMBOL ? leaf.symbol().name() : "";
    if (!name.equals(FrameNeeds.VARIABLES) && !name.equals(FrameNeeds.INCOMING)) {
      return leaf;
    }
    long start =
        name.equals(FrameNeeds.VARIABLES)
            ? variables - function.frame.outgoing()
            : size + pushed + target.pushed() + target.stackBias();
    Symbol symbol = leaf.symbol();
    long value = Formulas.evaluate(symbol.at(Exprs.constant(64, start + symbol.offset())), 0, 0, 0);
    return Node.constant(Bits.extend(value, symbol.isWhole() ? abi.pointerBits() : abi.bits()));
  }

  private List<Code> entry() {
    var code = new ArrayList<Code>();
    // The frame pointer can do the sum, unless its old value still has to be stored.
    boolean usesBase = hasBase && Collections.disjoint(stored, abi.frame());
    sum(usesBase ? abi.frame() : abi.stack(), abi.stack(), -size, code);
    if (usesBase && size > 0) {
      sum(abi.stack(), abi.frame(), 0, code);
    }
    for (int index = 0; index < stored.size(); index++) {
      code.addAll(
          selector.straight(
              Abi.NONE,
              Node.store(abi.bits(), slot(index), Node.register(stored.get(index))),
              _ -> function.newRegister()));
    }
    if (hasBase && !usesBase) {
      sum(abi.frame(), abi.stack(), 0, code);
    }
    return code;
  }

  private Node slot(int index) {
    return target.above(abi.stack(), size + target.stackBias() - (index + 1L) * abi.bytes());
  }

  private List<Code> exit() {
    var code = new ArrayList<Code>();
    if (hasBase && stored.isEmpty()) {
      if (size > 0 || function.frame.moves()) {
        sum(abi.frame(), abi.frame(), size, code);
        sum(abi.stack(), abi.frame(), 0, code);
      }
      return code;
    } else if (hasBase) {
      sum(abi.stack(), abi.frame(), 0, code);
    }
    for (int index = 0; index < stored.size(); index++) {
      code.addAll(
          selector.straight(
              stored.get(index),
              Node.sized(Op.LOAD, abi.bits(), slot(index)),
              _ -> function.newRegister()));
    }
    sum(abi.stack(), abi.stack(), size, code);
    return code;
  }

  /** Sets a pointer to another plus some bytes, with no register of its own. */
  private void sum(List<Integer> to, List<Integer> from, long bytes, List<Code> code) {
    long cells = bytes >> target.cellShift();
    int words = target.addressWords(target.data());
    if (cells == 0) {
      IntStream.range(0, to.equals(from) ? 0 : to.size())
          .forEach(it -> code.add(new Code.Move(to.get(it), from.get(it))));
    } else if (words == 1) {
      code.addAll(
          selector.straight(to.getFirst(), target.above(from, bytes), _ -> function.newRegister()));
    } else {
      code.addAll(
          Stream.of(Op.ADD, Op.SUB)
              .map(
                  op ->
                      IntStream.range(0, words)
                          .mapToObj(
                              it ->
                                  new Statement.Link(
                                      to.get(it),
                                      Node.of(
                                          op,
                                          Node.register(from.get(it)),
                                          DoubleWords.word(
                                              Node.constant(op == Op.ADD ? cells : -cells), it))))
                          .toList())
              // Where neither is a chain, the search still moves a stack pointer by logic.
              .min(Comparator.comparingLong(it -> Integer.toUnsignedLong(selector.cost(it, null))))
              .map(
                  links ->
                      IntStream.range(0, words)
                          .<Code>mapToObj(
                              it ->
                                  new Code.Link(
                                      links.get(it).tree().op(),
                                      new int[] {to.get(it)},
                                      links.get(it).tree().left(),
                                      links.get(it).tree().right(),
                                      it))
                          .toList())
              .orElseThrow());
    }
  }

  /** Once the operations are instructions, adds the pushes, the pops and the return. */
  void insert(List<Code> opening, @Nullable List<Code> closing) {
    var exit = new ArrayList<Code>();
    pushes.reversed().forEach(it -> exit.add(Code.Apply.of(it.pop())));
    exit.addAll(
        closing != null
            ? closing
            : Optional.ofNullable(target.control().poppingReturn()).stream()
                .map(Code.Apply::of)
                .toList());
    MachineBlock shared = null;
    for (MachineBlock block : List.copyOf(function.blocks)) {
      if (block.returns()) {
        block.code.removeLast();
        if (exit.size() < 3) {
          block.code.addAll(exit);
          continue;
        } else if (shared == null) {
          shared = new MachineBlock(1);
          shared.code.addAll(exit);
          function.blocks.add(shared);
        }
        block.successors = List.of(shared);
      }
    }
    function
        .blocks
        .getFirst()
        .code
        .addAll(0, pushes.stream().map(it -> Code.Apply.of(it.push())).toList());
    function.blocks.getFirst().code.addAll(0, opening);
  }
}
