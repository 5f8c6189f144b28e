package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives the patterns of what changes the flow: jumps, branches, calls, returns and traps. */
public final class Transfers {
  /** Where formulas are tried out. */
  private static final long SOME_ADDRESS = 64;

  private final Abi abi;
  private final Computations computations;
  private final int fieldCount;
  private final @Nullable Pattern idle;
  private final List<Pattern> jumps = new ArrayList<>();
  private final List<Pattern> calls = new ArrayList<>();
  private final List<Pattern> indirect = new ArrayList<>();
  private final List<Pattern> branches = new ArrayList<>();
  private final Map<String, Pattern> traps = new HashMap<>();
  private final Map<Pattern, Pattern> opposites = new IdentityHashMap<>();
  private final Map<Long, Pattern> returnsByPopped = new HashMap<>();
  private long pushed;
  private long overwritten;

  Transfers(Abi abi, Catalogue catalogue, Computations computations) {
    this.abi = abi;
    this.computations = computations;
    this.fieldCount = catalogue.fieldCount();
    this.idle = idle(catalogue.opcodes());
    catalogue.opcodes().forEach(this::read);
    if (jumps.isEmpty()) {
      var certainties = new Certainties(abi, catalogue);
      catalogue.opcodes().forEach(opcode -> readAsCertain(opcode, certainties));
    }
    jumps.sort(Comparator.comparingInt(Pattern::cost));
    calls.sort(Comparator.comparingInt(Pattern::cost));
    catalogue.opcodes().forEach(this::readSkip);
    pairOpposites();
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
    return returnsByPopped.get(pushed);
  }

  /** How far a call moves the stack pointer down, in cells. */
  public long pushed() {
    return pushed;
  }

  /** The cells from the stack pointer up that a call overwrites. */
  public long overwritten() {
    return overwritten;
  }

  /** What fills a delay slot: an opcode that does nothing, or one whose result can be dropped. */
  private @Nullable Pattern idle(List<Opcode> opcodes) {
    for (Opcode opcode : opcodes) {
      Effects effects = opcode.effects();
      var given = new HashMap<Integer, Step.Filler>();
      if (effects.goesStraightOn()
          && !effects.touchesMemory()
          && !effects.mayTrap()
          && effects.writes().keySet().stream()
              .allMatch(it -> direct(opcode, given, it, abi.zero()))) {
        return new Leaves(opcode, given).pattern(Node.constant(0), -1);
      }
    }
    return null;
  }

  /** Makes a result go to one register, if it can. */
  private static boolean direct(
      Opcode opcode, Map<Integer, Step.Filler> given, int field, int register) {
    if (!Fields.isRegister(field) || !Abi.holds(opcode.members(field), register)) {
      return false;
    }
    if (opcode.registers().get(field - Fields.IN_SLOT) instanceof RegisterSlot slot) {
      given.put(field - Fields.IN_SLOT, new Step.Text(slot.nameOf(register)));
    }
    return true;
  }

  private void read(Opcode opcode) {
    Effects effects = opcode.effects();
    if (effects.trap() != null) {
      traps.putIfAbsent(effects.trap(), new Leaves(opcode).pattern(Node.constant(0), -1));
    } else if (effects.jump() instanceof Effects.Transfer jump
        && effects.skipIf() == null
        && (!jump.delayed() || idle != null)) {
      if (jump.target() instanceof Expr.Select(var holds, var then, var otherwise, _)
          && (then instanceof Expr.Address || otherwise instanceof Expr.Address)) {
        boolean stays = then instanceof Expr.Address;
        Expr taken = Exprs.and(jump.condition(), stays ? Exprs.not(holds) : holds);
        readBranch(opcode, new Effects.Transfer(taken, stays ? otherwise : then, jump.delayed()));
      } else if (Exprs.is(jump.condition(), 1)) {
        readJump(opcode, jump, Map.of());
      } else {
        readBranch(opcode, jump);
      }
    }
  }

  /** With no plain jump, a branch that cannot fail serves as one, and as a call if it links. */
  private void readAsCertain(Opcode opcode, Certainties certainties) {
    if (opcode.effects().jump() instanceof Effects.Transfer jump
        && !Exprs.is(jump.condition(), 1)
        && opcode.effects().skipIf() == null
        && (!jump.delayed() || idle != null)
        && certainties.operandsFor(opcode, jump.condition())
            instanceof Map<Integer, Step.Filler> operands) {
      readJump(opcode, jump, operands);
    }
  }

  private void readBranch(Opcode opcode, Effects.Transfer jump) {
    var given = new HashMap<Integer, Step.Filler>();
    BitSet tested = Fields.in(jump.condition());
    if (opcode.effects().results().stream()
            .allMatch(it -> !tested.get(it) && direct(opcode, given, it, abi.zero()))
        && !opcode.effects().touchesMemory()
        && Destination.of(opcode, jump.target()) instanceof Destination to) {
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
      readStackJump(opcode, jump, SOME_ADDRESS - fromStack(written));
    } else if (effects.writes().isEmpty() && !effects.touchesMemory()) {
      addJump(opcode, jump, Op.JUMP, new Leaves(opcode, operands));
    } else if (!effects.touchesMemory() && isWayBack(opcode, jump, written)) {
      for (Op op : List.of(Op.JUMP, Op.CALL)) {
        var given = new HashMap<>(operands);
        if (direct(opcode, given, result, op == Op.CALL ? abi.link() : abi.zero())) {
          addJump(opcode, jump, op, new Leaves(opcode, given));
        }
      }
    }
  }

  private void readStackJump(Opcode opcode, Effects.Transfer jump, long moved) {
    Effects effects = opcode.effects();
    if (abi.link() != Abi.NONE) {
      return;
    }
    if (effects.store() instanceof Effects.Access(var memory, var address, var value)
        && effects.load() == null
        && moved > 0
        && (pushed == 0 || pushed == moved)
        && isWayBack(opcode, jump, value)) {
      pushed = moved;
      overwritten =
          Math.max(0, fromStack(address) + value.width() / memory.cellBits() - SOME_ADDRESS);
      addJump(opcode, jump, Op.CALL, new Leaves(opcode));
    } else if (effects.store() == null
        && effects.writes().size() == 1
        && Fields.in(jump.target()).nextSetBit(0) == Fields.LOADED) {
      Pattern pattern = new Leaves(opcode).pattern(Node.constant(0), -1);
      returnsByPopped.putIfAbsent(-moved, padded(pattern, jump));
    }
  }

  /** A formula's value, given the stack pointer. */
  private long fromStack(Expr formula) {
    long[] fields = new long[fieldCount];
    fields[Fields.FIXED + abi.stack()] = SOME_ADDRESS;
    return Formulas.evaluate(formula, fields, 0, 0);
  }

  private boolean isWayBack(Opcode opcode, Effects.Transfer jump, Expr value) {
    long next = SOME_ADDRESS + opcode.cells();
    return Fields.in(value).isEmpty()
        && Formulas.evaluate(value, 0, SOME_ADDRESS, next)
            == next + (jump.delayed() && idle != null ? idle.cells() : 0);
  }

  private void addJump(Opcode opcode, Effects.Transfer jump, Op op, Leaves leaves) {
    if (Destination.of(opcode, jump.target()) instanceof Destination to) {
      leaves.fill(to.slot(), new Step.Label(to));
      (op == Op.CALL ? calls : jumps).add(padded(leaves.pattern(Node.constant(0), -1), jump));
    } else if (new Shapes(abi.bits(), leaves, null).address(jump.target(), 3) instanceof Node to) {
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
