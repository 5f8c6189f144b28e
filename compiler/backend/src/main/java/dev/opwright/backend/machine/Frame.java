package dev.opwright.backend.machine;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.MachineBlock;
import dev.opwright.backend.select.MachineFunction;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds a function's entry and exits, once its registers are allocated. From the stack pointer up,
 * the frame holds arguments of calls, variables, spilled values, saved registers, and variadic
 * arguments. If that is far, the saved registers are reached in a step of their own, which frees
 * one for building the long offsets.
 */
final class Frame {
  private final MachineFunction function;
  private final Selector selector;
  private final Target target;
  private final Abi abi;
  private final List<Integer> saves = new ArrayList<>();
  private final long lower;
  private final long pushed;
  private final int spare;
  private final long size;
  private final long firstSave;

  /** The part that the stack pointer passes after the registers are saved. */
  private final long secondStep;

  /** {@code changed} names registers that no code shows to be written. */
  Frame(MachineFunction function, Selector selector, long spilled, long changed) {
    this.function = function;
    this.selector = selector;
    this.target = selector.target();
    this.abi = target.abi();
    this.lower = function.frame.locals() + spilled;
    this.pushed = target.transfers().pushed() << target.cellShift();
    this.spare = abi.spare().isEmpty() ? Abi.NONE : abi.spare().getFirst();
    findSaves(changed);
    long whole = lower + upper() == 0 ? 0 : aligned(lower + upper());
    if (whole == 0 || isNear(whole)) {
      firstSave = lower;
      size = whole;
      secondStep = 0;
    } else {
      if (scratch() == Abi.NONE) {
        saves.add(abi.saved().getFirst());
      }
      firstSave = target.stackBias();
      secondStep = Bits.alignUp(lower, abi.alignment());
      size = secondStep + aligned(upper() + target.stackBias());
    }
  }

  long size() {
    return size;
  }

  /** What ends the program need not be undone, so only code that can return counts. */
  private void findSaves(long changed) {
    long written = function.resumes() ? -1 : changed;
    boolean returns = false;
    for (MachineBlock block : function.blocks) {
      returns |= block.returns();
      for (Code code :
          block.successors.isEmpty() && !block.returns() ? List.<Code>of() : block.code) {
        boolean links = code instanceof Code.Call && abi.link() != Abi.NONE;
        int result = links ? abi.link() : code.result();
        written |= result == Abi.NONE ? 0 : 1L << result;
      }
    }
    for (int register : Stream.concat(Stream.of(abi.link()), abi.saved().stream()).toList()) {
      if (returns && Abi.holds(written, register)) {
        saves.add(register);
      }
    }
    // The first to be saved must be one that can then serve as scratch.
    saves.sort(Comparator.comparing(register -> !Abi.holds(target.allocatable(), register)));
    if (spare == Abi.NONE && saves.equals(List.of(abi.link())) && scratch() == Abi.NONE) {
      saves.addFirst(abi.saved().getFirst());
    }
  }

  private int scratch() {
    return spare != Abi.NONE
            || saves.isEmpty()
            || !Abi.holds(target.allocatable(), saves.getFirst())
        ? spare
        : saves.getFirst();
  }

  private long upper() {
    return (long) saves.size() * abi.bytes() + function.frame.home();
  }

  /** A size that leaves the stack pointer aligned. */
  private long aligned(long bytes) {
    return Bits.alignUp(bytes + pushed, abi.alignment()) - pushed;
  }

  private boolean isNear(long bytes) {
    return selector.late(abi.stack(), target.above(abi.stack(), -bytes), Abi.NONE) != null
        && selector.late(abi.stack(), target.above(abi.stack(), bytes), Abi.NONE) != null
        && selector.late(Abi.NONE, store(abi.arguments().getFirst(), lower + upper()), Abi.NONE)
            != null;
  }

  /** Afterwards the function has no code but instructions, moves and calls. */
  void insert() {
    // Where memory is small, exits share their code.
    List<Code> exit = exit();
    MachineBlock shared = null;
    for (MachineBlock block : List.copyOf(function.blocks)) {
      block.code =
          block.code.stream()
              .flatMap(code -> resolved(code).stream())
              .collect(Collectors.toCollection(ArrayList::new));
      if (block.returns()) {
        block.code.removeLast();
        if (target.bits() > 16 || exit.size() < 2) {
          block.code.addAll(exit);
          continue;
        }
        if (shared == null) {
          shared = new MachineBlock(1);
          shared.code.addAll(exit);
          function.blocks.add(shared);
        }
        block.successors = List.of(shared);
      }
    }
    function.blocks.getFirst().code.addAll(0, entry());
  }

  private List<Code> resolved(Code code) {
    if (!(code instanceof Code.Incoming(int result, long offset, boolean loads))) {
      return List.of(code);
    }
    Node address = target.above(function.frame.base(), size + pushed + target.stackBias() + offset);
    Node pointer = target.cellShift() == 0 ? address : Node.of(Op.SHL, address, target.cellShift());
    return late(result, loads ? Node.sized(Op.LOAD, target.bits(), address) : pointer, result);
  }

  private List<Code> entry() {
    var code = new ArrayList<>(adjust(secondStep - size, spare));
    for (int index = 0; index < saves.size(); index++) {
      code.addAll(
          late(Abi.NONE, store(saves.get(index), placeOf(index)), index == 0 ? spare : scratch()));
    }
    code.addAll(adjust(-secondStep, scratch()));
    if (function.frame.base() != abi.stack()) {
      code.add(new Code.Move(function.frame.base(), abi.stack()));
    }
    return code;
  }

  private List<Code> exit() {
    var code = new ArrayList<Code>();
    if (function.frame.base() != abi.stack()) {
      code.add(new Code.Move(abi.stack(), function.frame.base()));
    }
    code.addAll(adjust(secondStep, scratch()));
    for (int index = saves.size() - 1; index >= 0; index--) {
      Node saved = Node.sized(Op.LOAD, target.bits(), target.above(abi.stack(), placeOf(index)));
      code.addAll(late(saves.get(index), saved, scratch()));
    }
    code.addAll(adjust(size - secondStep, spare));
    if (abi.link() != Abi.NONE) {
      code.addAll(late(Abi.NONE, Node.of(Op.JUMP, Node.register(abi.link())), spare));
    } else {
      code.add(Code.Apply.of(Objects.requireNonNull(target.transfers().poppingReturn())));
    }
    return code;
  }

  private long placeOf(int save) {
    return firstSave + (long) save * abi.bytes();
  }

  private Node store(int register, long offset) {
    return Node.store(target.bits(), target.above(abi.stack(), offset), Node.register(register));
  }

  /** With no register to spare, the stack pointer moves in several short steps. */
  private List<Code> adjust(long bytes, int scratch) {
    if (bytes == 0) {
      return List.of();
    }
    List<Code> code = selector.late(abi.stack(), target.above(abi.stack(), bytes), scratch);
    if (code != null) {
      return code;
    } else if (Math.abs(bytes) <= abi.bytes()) {
      throw new Selector.NoWay("moving the stack pointer with no register to spare");
    }
    long half = bytes / abi.bytes() / 2 * abi.bytes();
    return Stream.of(half, bytes - half).flatMap(part -> adjust(part, scratch).stream()).toList();
  }

  private List<Code> late(int result, Node tree, int scratch) {
    List<Code> code = selector.late(result, tree, scratch);
    if (code == null) {
      throw new Selector.NoWay(tree + " with no register to spare");
    }
    return code;
  }
}
