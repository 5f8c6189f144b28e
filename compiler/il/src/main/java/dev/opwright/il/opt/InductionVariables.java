package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Jump;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.flow.Dominators;
import dev.opwright.il.flow.Loops;
import dev.opwright.il.flow.Loops.Loop;
import dev.opwright.il.opt.MutableFunction.Merge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a value that is linear in a loop's counter, such as the address of {@code a[i]}, a phi of
 * its own that steps by one addition. Dead-code removal then takes the steps between.
 */
final class InductionVariables {
  private static final int MAX_NEW_PHIS = 12;

  /**
   * {@code start + round * step}, wrapping as its type does.
   *
   * @param scaled whether a multiplication or a shift went into it
   * @param safeExtensions those extensions that commute with the step, since it cannot wrap
   */
  private record Linear(Value start, Value step, boolean scaled, List<Unary> safeExtensions) {}

  private final MutableFunction draft;
  private final Definitions definitions;
  private final Loop loop;
  private final Guards guards;
  private final int preheader;
  private final int latch;
  private final Map<Value, Linear> linear = new HashMap<>();

  private InductionVariables(
      MutableFunction draft, Definitions definitions, Guards guards, Loop loop) {
    this.guards = guards;
    this.draft = draft;
    this.definitions = definitions;
    this.loop = loop;
    this.preheader = loop.entries().getFirst();
    this.latch = loop.latches().getFirst();
  }

  static Function reduce(Function function, int pointerBits, Optimizer.Goals goals) {
    var addresses =
        pointerBits > 16 && !goals.forSize() && goals.registers() >= 12
            ? ExitTests.addresses(function)
            : Set.<Value>of();
    var draft = new MutableFunction(function);
    var definitions = new Definitions(function);
    var flow = new ControlFlow(function);
    var dominators = new Dominators(flow);
    // Outer loops first: what an inner loop puts in its preheader is then never looked at.
    for (Loop loop : new Loops(flow, dominators).all().reversed()) {
      if (loop.latches().size() == 1) {
        new InductionVariables(
                draft, definitions, new Guards(function, definitions, flow, dominators), loop)
            .reduce(
                dominators,
                addresses,
                pointerBits > 16 ? Math.min(MAX_NEW_PHIS, goals.registers()) : MAX_NEW_PHIS);
      }
    }
    return draft.finishIfChanged();
  }

  /** The sums among {@code addresses} step too, since that may leave the counter unused. */
  private void reduce(Dominators dominators, Set<Value> addresses, int room) {
    draft.node(loop.header()).phis.forEach(this::findCounter);
    var candidates = new ArrayList<Temp>();
    for (int block : loop.ownBlocks()) {
      if (!dominators.dominates(block, latch)) {
        continue;
      }
      for (Instruction instruction : draft.node(block).body) {
        if (instruction.result() instanceof Temp result
            && !result.type().isFloat()
            && derive(instruction) instanceof Linear form) {
          linear.put(result, form);
          if ((form.scaled || addresses.contains(result)) && !isAsCheapAsStepping(instruction)) {
            candidates.add(result);
          }
        }
      }
    }
    for (Temp value : candidates.subList(0, Math.min(candidates.size(), room))) {
      if (linear.get(value) instanceof Linear form) {
        Temp own = draft.temp(value.type(), value.name());
        Temp next = draft.binary(draft.node(latch).body, Binary.ADD, own.type(), own, form.step);
        var inputs = new HashMap<Integer, Value>(Map.of(preheader, form.start, latch, next));
        draft.node(loop.header()).phis.add(new Merge(own, inputs));
        draft.replace(value, own);
      }
    }
  }

  /** A shift costs what a step does, and an access takes a constant offset for nothing. */
  private static boolean isAsCheapAsStepping(Instruction instruction) {
    return instruction instanceof BinaryOp(_, Binary op, _, Const(long c))
        && (op != Binary.MUL || Long.bitCount(c) == 1);
  }

  private boolean isInvariant(Value value) {
    return !loop.contains(definitions.blockOf(value));
  }

  private void findCounter(Merge phi) {
    if (definitions.of(phi.from(latch)) instanceof BinaryOp(Temp next, var op, var left, var step)
        && op == Binary.ADD
        && !next.type().isFloat()
        && left.equals(phi.result())
        && isInvariant(step)) {
      Value start = phi.from(preheader);
      List<Unary> safe = safeExtensions(next, start, step);
      linear.put(
          left, new Linear(start, step, false, safe.isEmpty() ? guarded(next, start, step) : safe));
    }
  }

  /** A word that counts up by one, and goes round only while below a bound, cannot wrap. */
  private List<Unary> safeExtensions(Temp next, Value start, Value step) {
    if (!step.equals(Value.of(1))
        || !(start instanceof Const(long first))
        || (int) first == Integer.MAX_VALUE
        || !(draft.node(latch).jump instanceof Jump.Branch branch)
        || branch.ifTrue() == branch.ifFalse()
        || !(definitions.of(branch.condition()) instanceof Compare test)
        || !test.left().equals(next)) {
      return List.of();
    }
    Relation goesOn =
        branch.ifTrue() == loop.header() ? test.relation() : test.relation().negated();
    boolean lowBound =
        test.right() instanceof Const(long bound)
            && (int) bound >= 0
            && (int) bound < Integer.MAX_VALUE;
    boolean unsigned = goesOn == Relation.ULT || goesOn == Relation.ULE;
    if (goesOn == Relation.SLT || (lowBound && (goesOn == Relation.SLE || unsigned))) {
      return (int) first >= 0 ? List.of(Unary.EXTSW, Unary.EXTUW) : List.of(Unary.EXTSW);
    }
    return goesOn == Relation.ULT && (int) first >= 0 ? List.of(Unary.EXTUW) : List.of();
  }

  /** Nor can one that starts on the right side of its bound, as a test before the loop shows. */
  private List<Unary> guarded(Temp next, Value start, Value step) {
    if (!(step instanceof Const(long by))
        || Math.abs(by) != 1
        || !(ExitTests.testOf(draft, definitions, loop, next) instanceof ExitTests.Test test)
        || !isInvariant(test.bound())) {
      return List.of();
    }
    boolean isAway =
        test.bound() instanceof Const(long bound)
            && Math.abs((long) (int) bound) < Integer.MAX_VALUE;
    Relation goesOn = by > 0 ? test.goesOn() : test.goesOn().swapped();
    if ((goesOn == Relation.SLT
            || goesOn == Relation.SLE && isAway
            || goesOn == Relation.ULT && by > 0)
        && guards.show(loop.header(), test.goesOn(), start, test.bound(), next.type())) {
      return List.of(goesOn == Relation.ULT ? Unary.EXTUW : Unary.EXTSW);
    }
    return List.of();
  }

  private @Nullable Linear derive(Instruction instruction) {
    List<Instruction> setUp = draft.node(preheader).body;
    if (instruction instanceof UnaryOp(_, Unary op, Value operand)
        && linear.get(operand) instanceof Linear counter
        && counter.safeExtensions.contains(op)) {
      Value start = draft.unary(setUp, op, Type.L, counter.start);
      return new Linear(start, counter.step, false, List.of());
    }
    if (!(instruction instanceof BinaryOp(Temp result, Binary op, Value left, Value right))) {
      return null;
    }
    boolean swaps = op.commutes() && isInvariant(left);
    Value fixed = swaps ? left : right;
    boolean scales = op == Binary.MUL || op == Binary.SHL;
    if (!(linear.get(swaps ? right : left) instanceof Linear form)
        || !isInvariant(fixed)
        || !(scales || op == Binary.ADD || op == Binary.SUB)) {
      return null;
    }
    Value start = draft.binary(setUp, op, result.type(), form.start, fixed);
    Value step = scales ? draft.binary(setUp, op, result.type(), form.step, fixed) : form.step;
    return new Linear(start, step, scales || form.scaled, List.of());
  }
}
