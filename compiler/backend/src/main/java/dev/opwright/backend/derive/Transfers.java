package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives the patterns of what changes the flow: jumps, branches, calls, returns and traps. */
public final class Transfers {
  /** The word that a call pushes or a return pops, by its distance from the lower stack pointer. */
  private record StackSlot(long moved, long offset, int bits) {}

  private final Abi abi;
  private final Computations computations;
  private final OpcodeTable catalogue;
  private final Memory data;
  private final Proofs proofs;
  private final @Nullable Pattern idle;
  private final List<Pattern> jumps = new ArrayList<>();
  private final List<Pattern> calls = new ArrayList<>();
  private final List<Pattern> indirect = new ArrayList<>();
  private final List<Pattern> branches = new ArrayList<>();
  private final Map<String, Pattern> traps = new HashMap<>();
  private final Map<Pattern, Pattern> opposites = new IdentityHashMap<>();
  private final Map<StackSlot, Pattern> returns = new HashMap<>();
  private final Set<Pattern> preamble = new LinkedHashSet<>();
  private @Nullable StackSlot pushed;

  Transfers(
      Abi abi,
      Memory data,
      OpcodeTable catalogue,
      List<Opcode> allowed,
      Computations computations,
      Proofs proofs) {
    this.abi = abi;
    this.data = data;
    this.catalogue = catalogue;
    this.computations = computations;
    this.proofs = proofs;
    List<Opcode> opcodes = allowed.stream().filter(it -> !it.effects().mayTrap()).toList();
    this.idle = idle(opcodes);
    opcodes.forEach(this::read);
    if (jumps.isEmpty()) {
      var always = new AlwaysTaken(abi, allowed, proofs);
      opcodes.forEach(opcode -> readAsCertain(opcode, always));
    }
    jumps.sort(Comparator.comparingInt(Pattern::cost));
    calls.sort(Comparator.comparingInt(Pattern::cost));
    opcodes.forEach(this::readSkip);
    pairOpposites();
  }

  /** What a program must run first, for its jumps to be taken. */
  public Set<Pattern> preamble() {
    return preamble;
  }

  /** Direct jumps, cheapest first. */
  public List<Pattern> jumps() {
    return jumps;
  }

  public List<Pattern> calls() {
    return calls;
  }

  /** Jumps and calls to a computed address. */
  List<Pattern> indirect() {
    return indirect;
  }

  List<Pattern> branches() {
    return branches;
  }

  /** The branch on the same operands that is taken when this one is not. */
  public @Nullable Pattern opposite(Pattern branch) {
    return opposites.get(branch);
  }

  public @Nullable Pattern trap(String event) {
    return traps.get(event);
  }

  /** The return that undoes a pushing call. */
  public @Nullable Pattern poppingReturn() {
    return returns.get(pushed);
  }

  /** How far a call moves the stack pointer down, in cells. */
  public long pushed() {
    return pushed == null ? 0 : pushed.moved;
  }

  /** The cells from the stack pointer up that a call overwrites. */
  public long overwritten() {
    return pushed == null
        ? 0
        : Math.max(0, pushed.offset - pushed.moved + pushed.bits / data.cellBits());
  }

  /** What fills a delay slot: an opcode that does nothing, or one whose result can be dropped. */
  private @Nullable Pattern idle(List<Opcode> opcodes) {
    for (Opcode opcode : opcodes) {
      Effects effects = opcode.effects();
      var given = new HashMap<Integer, Step.Filler>();
      if (effects.goesStraightOn()
          && !effects.touchesMemory()
          && effects.writes().keySet().stream()
              .allMatch(it -> opcode.direct(it, abi.zero(), given))) {
        return new PatternBuilder(opcode, proofs, given).pattern(Node.constant(0), -1);
      }
    }
    return null;
  }

  private void read(Opcode opcode) {
    Effects effects = opcode.effects();
    if (effects.trap() != null) {
      if (effects.results().isEmpty() && !effects.touchesMemory() && effects.jump() == null) {
        traps.putIfAbsent(
            effects.trap(), new PatternBuilder(opcode, proofs).pattern(Node.constant(0), -1));
      }
    } else if (effects.jump() instanceof Effects.Transfer jump
        && effects.skipIf() == null
        && (!jump.delayed() || idle != null)) {
      if (jump.target() instanceof Expr.Select(var holds, var then, var otherwise, _)
          && (isNext(then) || isNext(otherwise))) {
        boolean stays = isNext(then);
        Expr taken = Exprs.and(jump.condition(), stays ? Exprs.not(holds) : holds);
        readBranch(opcode, new Effects.Transfer(taken, stays ? otherwise : then, jump.delayed()));
      } else if (Exprs.is(jump.condition(), 1)) {
        readJump(opcode, jump, Map.of());
      } else {
        readBranch(opcode, jump);
      }
    }
  }

  private static boolean isNext(Expr target) {
    return target instanceof Expr.Address at && at.next();
  }

  /** With no plain jump, a branch that cannot fail serves as one, and as a call if it links. */
  private void readAsCertain(Opcode opcode, AlwaysTaken always) {
    if (!(opcode.effects().jump() instanceof Effects.Transfer jump)
        || jump.condition() instanceof Expr.Const
        || opcode.effects().skipIf() != null
        || jump.delayed() && idle == null) {
      return;
    }
    if (always.operandsFor(opcode, jump.condition())
        instanceof Map<Integer, Step.Filler> operands) {
      readJump(opcode, jump, operands);
    } else if (always.establishing(jump.condition()) instanceof Pattern first) {
      preamble.add(first);
      readJump(opcode, jump, Map.of());
    }
  }

  private void readBranch(Opcode opcode, Effects.Transfer jump) {
    var given = new HashMap<Integer, Step.Filler>();
    BitSet tested = Fields.in(jump.condition());
    if (opcode.effects().results().stream()
            .allMatch(it -> !tested.get(it) && opcode.direct(it, abi.zero(), given))
        && !opcode.effects().touchesMemory()
        && !opcode.effects().readsBack()
        && Destination.of(opcode, jump.target(), catalogue, proofs) instanceof Destination to) {
      given.put(to.slot(), new Step.Label(to));
      computations.tests(opcode, jump.condition(), given).stream()
          .map(pattern -> padded(pattern, jump))
          .forEach(branches::add);
    }
  }

  /** Skipping a jump is branching on the opposite. */
  private void readSkip(Opcode opcode) {
    Effects effects = opcode.effects();
    if (effects.skipIf() instanceof Expr condition
        && effects.jump() == null
        && effects.results().isEmpty()
        && !effects.touchesMemory()) {
      jumps.stream()
          .filter(jump -> jump.steps().size() == 1)
          .max(Comparator.comparingLong(jump -> jump.destination().most()))
          .ifPresent(
              jump -> {
                for (Pattern test : computations.tests(opcode, Exprs.not(condition), Map.of())) {
                  branches.add(test.then(jump.steps(), jump.cost()));
                }
              });
    }
  }

  private void readJump(Opcode opcode, Effects.Transfer jump, Map<Integer, Step.Filler> operands) {
    Effects effects = opcode.effects();
    List<Integer> results = effects.results();
    int result = results.size() == 1 ? results.getFirst() : -1;
    Expr written = effects.writes().getOrDefault(result, Exprs.FALSE);
    if (result == Fields.FIXED + abi.stack() && operands.isEmpty()) {
      fromStack(written).ifPresent(step -> readStackJump(opcode, jump, step));
    } else if (results.isEmpty() && !effects.touchesMemory()) {
      addJump(opcode, jump, Op.JUMP, new PatternBuilder(opcode, proofs, operands));
    } else if (result >= 0
        && !effects.touchesMemory()
        && !effects.readsBack()
        && isWayBack(opcode, jump, written)) {
      for (Op op : List.of(Op.JUMP, Op.CALL)) {
        var given = new HashMap<>(operands);
        if (opcode.direct(result, op == Op.CALL ? abi.link() : abi.zero(), given)) {
          addJump(opcode, jump, op, new PatternBuilder(opcode, proofs, given));
        }
      }
    }
  }

  /** {@code step} is what it adds to the stack pointer. */
  private void readStackJump(Opcode opcode, Effects.Transfer jump, long step) {
    Effects effects = opcode.effects();
    if (abi.link() != Abi.NONE
        || effects.load() != null && effects.store() != null
        || !(effects.access() instanceof Effects.Access(var memory, var address, var value))
        || memory != data
        || !(fromStack(address) instanceof OptionalLong offset && offset.isPresent())) {
      return;
    }
    var slot = new StackSlot(Math.abs(step), offset.getAsLong() - Math.min(step, 0), value.width());
    var leaves = new PatternBuilder(opcode, proofs);
    if (effects.store() != null
        && step < 0
        && slot.offset >= 0
        && (pushed == null || pushed.equals(slot))
        && isWayBack(opcode, jump, value)) {
      pushed = slot;
      addJump(opcode, jump, Op.CALL, leaves);
    } else if (effects.load() != null
        && step > 0
        && isSameAddress(jump.target(), value, Proofs.aligned(value, catalogue.alignment()))) {
      returns.putIfAbsent(slot, padded(leaves.pattern(Node.constant(0), -1), jump));
    }
  }

  /** The constant by which a formula exceeds the stack pointer, if there is one. */
  private OptionalLong fromStack(Expr formula) {
    Expr stack =
        Exprs.resize(
            new Expr.Field(Fields.FIXED + abi.stack(), abi.bits()), formula.width(), false);
    long offset =
        Bits.extend(
            Formulas.evaluate(formula, new long[catalogue.fieldCount()], 0, 0), formula.width());
    Expr aligned = Proofs.aligned(stack, Math.max(1, abi.bits() / data.cellBits()));
    return proofs.equal(formula, Proofs.plus(stack, offset), aligned)
        ? OptionalLong.of(offset)
        : OptionalLong.empty();
  }

  private boolean isWayBack(Opcode opcode, Effects.Transfer jump, Expr value) {
    long length = (long) opcode.cells() + (jump.delayed() && idle != null ? idle.cells() : 0);
    return isSameAddress(
        Proofs.plus(catalogue.here(), length), opcode.placed(value), catalogue.isPlaced());
  }

  /** Of a value, only the bits count that the counter has. */
  private boolean isSameAddress(Expr address, Expr value, Expr given) {
    return proofs.equal(address, Exprs.resize(value, address.width(), false), given);
  }

  private void addJump(Opcode opcode, Effects.Transfer jump, Op op, PatternBuilder leaves) {
    if (Destination.of(opcode, jump.target(), catalogue, proofs) instanceof Destination to) {
      leaves.fill(to.slot(), new Step.Label(to));
      (op == Op.CALL ? calls : jumps).add(padded(leaves.pattern(Node.constant(0), -1), jump));
    } else if (new FormulaTrees(abi.bits(), leaves, null)
            .address(jump.target(), catalogue.alignment() - 1)
        instanceof Node to) {
      Pattern pattern = padded(leaves.pattern(Node.of(op, to), -1), jump);
      indirect.addAll(Computations.inAllOrders(List.of(pattern)));
    }
  }

  private Pattern padded(Pattern pattern, Effects.Transfer jump) {
    return jump.delayed() && idle != null ? pattern.then(idle.steps(), idle.cost()) : pattern;
  }

  private void pairOpposites() {
    var byTest = new HashMap<String, Pattern>();
    Stream<Pattern> turned =
        branches.stream().filter(it -> it.inputs().length == 2).map(Pattern::exchanged);
    for (Pattern branch : Stream.concat(branches.stream(), turned).toList()) {
      byTest.merge(
          branch.tree() + branch.operands(),
          branch,
          (old, other) -> other.cost() < old.cost() ? other : old);
    }
    for (Pattern branch : branches) {
      if (byTest.get(branch.tree().negated() + branch.operands()) instanceof Pattern opposite) {
        opposites.put(branch, opposite);
      }
    }
  }
}
