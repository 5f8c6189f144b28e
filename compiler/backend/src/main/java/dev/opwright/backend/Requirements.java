package dev.opwright.backend;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.platform.Platform;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.isa.Processor;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Says what a description lacks for the compiler, each as a short sentence. */
final class Requirements {
  private static final int FEWEST_REGISTERS = 4;
  private static final Node A = Node.register(Abi.LIMIT);
  private static final Node B = Node.register(Abi.LIMIT + 1);

  private final Selector selector;
  private final Target target;
  private final Abi abi;
  private final List<String> lacks = new ArrayList<>();

  private Requirements(Selector selector) {
    this.selector = selector;
    this.target = selector.target();
    this.abi = target.abi();
  }

  /** What can be told without any pattern. */
  static List<String> ofState(Processor processor) {
    int narrow = 0;
    int wide = 0;
    for (Register register : processor.description().state().registers()) {
      if (register.kind() == Register.Kind.VISIBLE && register.width() >= 4) {
        narrow += register.width() < 16 ? register.count() : 0;
        wide += register.width() >= 16 && register.isFile() ? register.count() : 0;
      }
    }
    boolean hasAbi = !processor.description().section("abi").entries().isEmpty();
    if (narrow > 2 && wide < FEWEST_REGISTERS && !hasAbi) {
      return List.of(
          "its arithmetic is on narrow registers, and accumulator machines are not supported");
    }
    return hasAbi ? List.of() : List.of("it has no `abi` section");
  }

  static List<String> of(Selector selector, Platform platform) {
    var requirements = new Requirements(selector);
    requirements.checkSizes();
    if (requirements.lacks.isEmpty()) {
      requirements.checkValues();
      requirements.checkFlow();
      requirements.checkStack();
      requirements.lacks.addAll(
          requirements.lacks.isEmpty() ? List.of() : selector.target().advice());
      requirements.lacks.addAll(platform.lacks());
    }
    return requirements.lacks;
  }

  private void checkSizes() {
    int bits = abi.bits();
    int cell = target.data().cellBits();
    if (bits != 16 && bits != 32 && bits != 64) {
      lacks.add(
          "its registers have "
              + bits
              + " bits, not 16, 32 or 64"
              + (bits < 16 ? "; accumulator machines are not supported" : ""));
    } else if (cell != 8 && cell != bits) {
      lacks.add(
          "a cell of `"
              + target.data().name()
              + "` is neither a byte nor a register's "
              + bits
              + " bits");
    } else if (target.description().state().counter().width() > bits) {
      lacks.add("a register cannot hold the address of an instruction");
    }
    if (Long.bitCount(target.allocatable()) < FEWEST_REGISTERS + 1 || abi.saved().isEmpty()) {
      lacks.add(
          "`abi` must leave "
              + (FEWEST_REGISTERS + 1)
              + " general registers, with one `saved`; accumulator machines are not supported");
    } else if (Long.bitCount(target.allocatable()) < abi.arguments().size() + 2) {
      lacks.add("`abi` must leave two general registers that are not `arguments`");
    }
  }

  private void checkValues() {
    List<Integer> general =
        IntStream.range(0, Abi.LIMIT)
            .filter(it -> Abi.holds(target.allocatable(), it))
            .boxed()
            .toList();
    need(selector.move(general.getFirst(), general.getLast()) != null, "copy a register");
    long awkward = Bits.extend(0x8765_4321_9ABC_DEF1L, abi.bits());
    need(
        LongStream.of(0, 1, -1, 200, awkward).allMatch(it -> selector.covers(Node.constant(it))),
        "build a constant");
    need(selector.covers(Node.of(Symbol.of("", Math.min(abi.bits(), 32)))), "build an address");
    need(selector.supports(Op.ADD, 0), "add two registers");
    need(selector.supports(Op.SUB, 0), "subtract");
    need(
        Stream.of(Op.AND, Op.OR, Op.XOR).allMatch(op -> selector.supports(op, 0)),
        "compute and, or and xor");
    need(IntStream.range(1, abi.bits()).allMatch(it -> selector.shifts(Op.SHL, it)), "shift left");
    need(
        selector.supports(Op.LOAD, abi.bits()),
        "load a whole register from an address in a register");
    need(
        selector.supports(Op.STORE, abi.bits()),
        "store a whole register at an address in a register");
    if (!lacks.isEmpty() && selector.target().computing(Op.ADD).isEmpty()) {
      lacks.add(
          "instructions count only if they take every general register; list the others as"
              + " `reserved` in `abi`");
    }
  }

  private void checkFlow() {
    need(selector.branchesOn(Node.of(Op.EQ, A, B)), "branch on equality");
    need(selector.branchesOn(Node.of(Op.LT, A, B)), "branch on signed less-than");
    need(selector.branchesOn(Node.of(Op.ULT, A, B)), "branch on unsigned less-than");
    need(selector.covers(Node.of(Op.JUMP, A)) || !target.transfers().jumps().isEmpty(), "jump");
    need(
        selector.callsThroughRegister() || !target.transfers().calls().isEmpty(),
        "call, "
            + (abi.link() == Abi.NONE
                ? "pushing the way back"
                : "leaving the way back in `return_address`"));
    need(
        abi.link() == Abi.NONE
            ? target.transfers().poppingReturn() != null
            : selector.covers(Node.of(Op.JUMP, Node.register(abi.link()))),
        "return");
  }

  private void checkStack() {
    int some = abi.arguments().getFirst();
    need(selector.move(some, abi.stack()) != null, "read the stack pointer");
    need(selector.move(abi.stack(), some) != null, "set the stack pointer");
    if (abi.link() != Abi.NONE) {
      need(
          selector.move(some, abi.link()) != null && selector.move(abi.link(), some) != null,
          "copy the return address");
    }
    if (lacks.isEmpty()) {
      Node far = target.above(abi.stack(), 0x3AA8);
      need(
          selector.late(some, far, some) != null,
          "add a large constant with one register to spare");
    }
  }

  private void need(boolean holds, String what) {
    if (!holds) {
      lacks.add("no way to " + what);
    }
  }
}
