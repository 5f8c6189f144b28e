package dev.opwright.backend;

import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.platform.Platform;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.Processor;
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

  static List<String> of(Selector selector, Platform platform) {
    var requirements = new Requirements(selector);
    requirements.checkSizes();
    if (requirements.lacks.isEmpty()) {
      requirements.checkValues();
      requirements.checkFlow();
      requirements.checkStack();
      requirements.lacks.addAll(
          requirements.lacks.isEmpty() ? List.of() : selector.target().rules().advice());
      requirements.lacks.addAll(platform.lacks());
    }
    return requirements.lacks;
  }

  static Refusal refusal(Processor processor, List<String> lacks) {
    String start = "cannot compile for " + processor.description().name() + ": ";
    return new Refusal(
        lacks.stream()
            .<Diagnostic>map(lack -> Diagnostic.ofBuild(BackendCode.CANNOT_COMPILE, start + lack))
            .toList());
  }

  private void checkSizes() {
    if (abi.reloads()) {
      need(!target.rules().copies().isEmpty(), "copy a register");
    } else if (Long.bitCount(target.allocatable()) < FEWEST_REGISTERS + 1
        || abi.saved().isEmpty()) {
      lacks.add(
          "`abi` must leave " + (FEWEST_REGISTERS + 1) + " general registers, with one `saved`");
    } else if (Long.bitCount(target.allocatable()) < abi.arguments().size() + 2) {
      lacks.add("`abi` must leave two general registers that are not `arguments`");
    }
  }

  private void checkValues() {
    need(
        abi.reloads() || selector.move(abi.homes().getFirst(), abi.homes().getLast()) != null,
        "copy a register");
    long awkward = Bits.extend(0x8765_4321_9ABC_DEF1L, abi.bits());
    need(
        LongStream.of(0, 1, -1, Bits.extend(200, abi.bits()), awkward)
            .allMatch(it -> selector.covers(Node.constant(it))),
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
  }

  private void checkFlow() {
    need(selector.branchesOn(Node.of(Op.EQ, A, B)), "branch on equality");
    need(selector.branchesOn(Node.of(Op.LT, A, B)), "branch on signed less-than");
    need(selector.branchesOn(Node.of(Op.ULT, A, B)), "branch on unsigned less-than");
    boolean jumps = selector.jumpsThroughRegister();
    need(jumps && !abi.reloads() || !target.control().jumps().isEmpty(), "jump");
    boolean calls = selector.callsThroughRegister() || !target.control().calls().isEmpty();
    need(calls || jumps && !abi.softLink().isEmpty(), "call, or to jump to a computed address");
    need(
        !calls
            || (abi.link() == Abi.NONE
                ? target.control().poppingReturn() != null
                : selector.covers(Node.of(Op.JUMP, Node.register(abi.link())))),
        "return");
  }

  private void checkStack() {
    if (abi.reloads()) {
      return;
    }
    int some = abi.arguments().getFirst();
    need(selector.move(some, abi.stack().getFirst()) != null, "read the stack pointer");
    need(selector.move(abi.stack().getFirst(), some) != null, "set the stack pointer");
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
