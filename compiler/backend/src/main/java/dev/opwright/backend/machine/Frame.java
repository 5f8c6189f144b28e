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
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a function's entry and exits, once its general registers are allocated. From the stack
 * pointer up, the frame holds arguments of calls, variables, spilled values, saved registers, and
 * variadic arguments. If that is far, the saved registers are reached in a step of their own, which
 * frees one for building the long offsets.
 */
final class Frame {
  private final MachineFunction function;
  private final Selector selector;
  private final Target target;
  private final Abi abi;
  private final int stack;
  private final int base;
  private final List<Integer> saves = new ArrayList<>();

  /** The float registers that are saved, at the top of the lower part. */
  private final List<Integer> floatSaves;

  private final long lower;
  private final int spare;
  private final long size;
  private final long firstSave;

  /** What keeps the saved registers, if one instruction does. */
  private final @Nullable StackMove push;

  /** The part that the stack pointer passes after the registers are saved. */
  private final long secondStep;

  /** {@code kept} are the registers that it must give back as it found them. */
  Frame(MachineFunction function, Selector selector, long spilled, long kept) {
    this.function = function;
    this.selector = selector;
    this.target = selector.target();
    this.abi = target.abi();
    this.stack = abi.stack().getFirst();
    this.base = function.frame.base().getFirst();
    this.floatSaves = Abi.members(kept & target.floats());
    long variables = function.frame.locals() + spilled;
    this.lower =
        floatSaves.isEmpty()
            ? variables
            : Bits.alignUp(variables, Math.max(abi.bytes(), abi.floats().bytes()))
                + Bits.alignUp((long) floatSaves.size() * abi.floats().bytes(), abi.bytes());
    boolean isHandler =
        function.frame.kind() == FrameNeeds.Kind.INTERRUPT && !Interrupts.isPlain(target);
    this.spare =
        isHandler
            ? Abi.NONE
            : abi.spare().stream()
                .filter(
                    it ->
                        function.frame.kind() != FrameNeeds.Kind.SOFT
                            || !abi.softLink().contains(it))
                .findFirst()
                .orElse(Abi.NONE);
    // The first to be saved must be one that can then serve as scratch.
    saves.addAll(Abi.members(kept & ~target.floats()));
    saves.sort(
        Comparator.comparing(
            register ->
                Abi.holds(target.allocatable(), register) ? register == abi.link() ? 0 : 1 : 2));
    if (spare == Abi.NONE && !saves.isEmpty() && scratch() == Abi.NONE) {
      saves.addFirst(extra());
    }
    push = isHandler ? null : pushFor(kept & ~target.floats());
    long whole = lower + upper() == 0 ? 0 : aligned(lower + upper());
    if (push != null) {
      saves.clear();
      saves.addAll(push.units());
      firstSave = 0;
      size = aligned(lower + upper());
      secondStep = size - upper();
    } else if (whole == 0 || isNear(whole)) {
      firstSave = lower;
      size = whole;
      secondStep = 0;
    } else {
      if (scratch() == Abi.NONE) {
        saves.add(extra());
      }
      firstSave = target.stackBias();
      secondStep = Bits.alignUp(lower, abi.alignment());
      size = secondStep + aligned(upper() + target.stackBias());
    }
  }

  private int extra() {
    return abi.saved().stream().filter(abi.homes()::contains).findFirst().orElseThrow();
  }

  /** The shortest list that one instruction pushes and that has all of some registers. */
  private @Nullable StackMove pushFor(long kept) {
    boolean needsScratch = lower > 0 && spare == Abi.NONE && !isNear(aligned(lower + upper()));
    return kept == 0 && !needsScratch
            || function.frame.home() > 0
            || function.frame.kind() == FrameNeeds.Kind.SOFT
        ? null
        : target.rules().stackMoves().stream()
            .filter(
                it ->
                    (kept & ~Abi.maskOf(it.units())) == 0
                        && (it.returns() || it.units().size() == Long.bitCount(kept)))
            .filter(
                it ->
                    !needsScratch
                        || Abi.holds(target.allocatable(), it.units().getFirst())
                            && abi.saved().contains(it.units().getFirst()))
            .min(Comparator.comparingLong(StackMove::cells))
            .orElse(null);
  }

  long size() {
    return size;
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
    return Bits.alignUp(bytes + target.pushed(), abi.alignment()) - target.pushed();
  }

  private boolean isNear(long bytes) {
    return selector.late(stack, target.above(abi.stack(), -bytes), Abi.NONE) != null
        && selector.late(stack, target.above(abi.stack(), bytes), Abi.NONE) != null
        && selector.late(Abi.NONE, store(abi.homes().getFirst(), lower + upper()), Abi.NONE)
            != null;
  }

  /** Afterwards the function has no code but instructions, moves and calls. */
  void insert(List<Code> opening, @Nullable List<Code> closing) {
    // Where memory is small, exits share their code.
    List<Code> exit = exit(closing);
    MachineBlock shared = null;
    for (MachineBlock block : List.copyOf(function.blocks)) {
      block.code =
          block.code.stream()
              .flatMap(code -> resolved(code).stream())
              .collect(Collectors.toCollection(ArrayList::new));
      if (block.returns()) {
        block.code.removeLast();
        if (!block.code.isEmpty() && block.code.getLast() instanceof Code.TailCall jump) {
          block.code.removeLast();
          block.code.addAll(exit(List.of(jump)));
          continue;
        } else if (target.bits() > 16 && !target.isForSize()
            || exit.size() < (target.bits() > 16 ? 3 : 2)) {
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
    function.blocks.getFirst().code.addAll(0, opening);
  }

  private List<Code> resolved(Code code) {
    if (!(code instanceof Code.Incoming(int result, long offset, boolean loads))) {
      return List.of(code);
    }
    Node address =
        target.above(function.frame.base(), size + target.pushed() + target.stackBias() + offset);
    Node pointer = target.cellShift() == 0 ? address : Node.of(Op.SHL, address, target.cellShift());
    Node value = loads ? Node.sized(Op.LOAD, target.bits(), address) : pointer;
    if (selector.late(result, value, result) instanceof List<Code> direct) {
      return direct;
    }
    // A far place is reached in steps that need no second register.
    Node own = Node.register(result);
    Node rest =
        loads
            ? Node.sized(Op.LOAD, target.bits(), own)
            : target.cellShift() == 0 ? own : Node.of(Op.SHL, own, target.cellShift());
    var steps = new ArrayList<>(late(result, address.right(), result));
    steps.addAll(
        selector.addTo(result, base) instanceof Code.Apply sum
            ? List.of(sum)
            : late(result, Node.of(Op.ADD, own, address.left()), Abi.NONE));
    steps.addAll(late(result, rest, Abi.NONE));
    return steps;
  }

  private List<Code> entry() {
    var code =
        new ArrayList<>(
            push != null
                ? List.<Code>of(Code.Apply.of(push.push()))
                : adjust(secondStep - size, spare));
    for (int index = 0; index < saves.size() && push == null; index++) {
      code.addAll(
          late(Abi.NONE, store(saves.get(index), placeOf(index)), index == 0 ? spare : scratch()));
    }
    code.addAll(adjust(-secondStep, scratch()));
    for (int register : floatSaves) {
      Node place = floatPlace(register);
      code.addAll(
          late(
              Abi.NONE,
              Node.store(place.number(), place.left(), Node.register(register)),
              scratch()));
    }
    if (base != stack) {
      code.add(new Code.Move(base, stack));
    }
    return code;
  }

  private List<Code> exit(@Nullable List<Code> closing) {
    var code = new ArrayList<Code>();
    if (base != stack) {
      code.add(new Code.Move(stack, base));
    }
    floatSaves.forEach(it -> code.addAll(late(it, floatPlace(it), scratch())));
    code.addAll(adjust(secondStep, scratch()));
    for (int index = saves.size() - 1; index >= 0 && push == null; index--) {
      Node saved = Node.sized(Op.LOAD, target.bits(), target.above(abi.stack(), placeOf(index)));
      code.addAll(late(saves.get(index), saved, scratch()));
    }
    code.addAll(
        push != null ? List.of(Code.Apply.of(push.pop())) : adjust(size - secondStep, spare));
    int link =
        function.frame.kind() == FrameNeeds.Kind.SOFT ? abi.softLink().getFirst() : abi.link();
    if (closing != null) {
      code.addAll(closing);
    } else if (link == Abi.NONE) {
      code.add(Code.Apply.of(Objects.requireNonNull(target.control().poppingReturn())));
    } else if (push == null || !push.returns()) {
      code.addAll(late(Abi.NONE, Node.of(Op.JUMP, Node.register(link)), spare));
    }
    return code;
  }

  private Node floatPlace(int register) {
    int bytes = abi.floats().bytes();
    return Node.sized(
        Op.LOAD,
        Node.inFloats(8 * bytes),
        target.above(abi.stack(), lower - (floatSaves.indexOf(register) + 1L) * bytes));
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
    List<Code> code = selector.late(stack, target.above(abi.stack(), bytes), scratch);
    if (code != null) {
      return code;
    } else if (Math.abs(bytes) <= abi.bytes()) {
      throw new NoWay("moving the stack pointer with no register to spare");
    }
    long half = bytes / abi.bytes() / 2 * abi.bytes();
    return Stream.of(half, bytes - half).flatMap(part -> adjust(part, scratch).stream()).toList();
  }

  private List<Code> late(int result, Node tree, int scratch) {
    List<Code> code = selector.late(result, tree, scratch);
    // The link may be no register that loads and stores take; an argument's is free at both ends.
    if (code == null && scratch == Abi.NONE) {
      code = selector.late(result, tree, scratch());
    }
    if (code == null) {
      throw new NoWay(tree + " with no register to spare");
    }
    return code;
  }
}
