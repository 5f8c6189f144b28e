package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.Load;
import dev.opwright.il.Instruction.Store;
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
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Does away with a counter that only ends its loop. The loop then ends when a stepping address has
 * reached its last value, or else when the number of rounds has been counted down to zero.
 */
final class ExitTests {
  /** A loop goes on while its counter's next value has a relation to a bound. */
  record Test(Relation goesOn, Value bound) {}

  /** A phi to which each round adds a constant. */
  private record Counter(Temp value, Value start, Temp next, long step) {}

  private final MutableFunction draft;
  private final Definitions definitions;
  private final Guards guards;
  private final int[] uses;
  private final Type pointer;
  private final boolean forSize;

  private ExitTests(Function function, Guards guards, Type pointer, boolean forSize) {
    this.draft = new MutableFunction(function);
    this.definitions = guards.definitions();
    this.guards = guards;
    this.pointer = pointer;
    this.forSize = forSize;
    uses = new int[function.tempCount()];
    function.forEachOperand(
        it -> {
          if (it instanceof Temp temp) {
            uses[temp.id()]++;
          }
        });
  }

  /** Each loop must have a preheader. Of a 16-bit address, the upper bits cannot be compared. */
  static Function replace(Function function, int pointerBits, Optimizer.Goals goals) {
    if (pointerBits == 16) {
      return function;
    }
    var flow = new ControlFlow(function);
    var dominators = new Dominators(flow);
    var tests =
        new ExitTests(
            function,
            new Guards(function, new Definitions(function), flow, dominators),
            Type.pointer(pointerBits),
            goals.forSize());
    boolean changed = false;
    for (Loop loop : new Loops(flow, dominators).all()) {
      changed |= loop.latches().size() == 1 && tests.replace(loop);
    }
    return changed ? tests.draft.finish() : function;
  }

  /** The values that loads and stores take as addresses, with or without a constant offset. */
  static Set<Value> addresses(Function function) {
    var definitions = new Definitions(function);
    return function
        .instructions()
        .map(it -> baseOf(it, definitions))
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  private static @Nullable Value baseOf(Instruction access, Definitions definitions) {
    if (!(access instanceof Load || access instanceof Store)) {
      return null;
    }
    Value address = access.operands().getLast();
    return definitions.of(address) instanceof BinaryOp(_, Binary op, Value base, Const _)
            && op == Binary.ADD
        ? base
        : address;
  }

  /** Null unless the loop's last block leaves it by a test of {@code next}. */
  static @Nullable Test testOf(
      MutableFunction draft, Definitions definitions, Loop loop, Temp next) {
    if (!(draft.node(loop.latches().getFirst()).jump
            instanceof Jump.Branch(Value condition, int ifTrue, int ifFalse))
        || loop.contains(ifTrue) == loop.contains(ifFalse)) {
      return null;
    }
    Test test =
        condition.equals(next)
            ? new Test(Relation.NE, Value.of(0))
            : !(definitions.of(condition) instanceof Compare compare)
                    || compare.type() != next.type()
                ? null
                : compare.left().equals(next)
                    ? new Test(compare.relation(), compare.right())
                    : compare.right().equals(next)
                        ? new Test(compare.relation().swapped(), compare.left())
                        : null;
    return test == null || ifTrue == loop.header()
        ? test
        : new Test(Objects.requireNonNull(test.goesOn.negated()), test.bound);
  }

  private boolean replace(Loop loop) {
    int latch = loop.latches().getFirst();
    int preheader = loop.entries().getFirst();
    var counters = new ArrayList<Counter>();
    for (Merge phi : draft.node(loop.header()).phis) {
      if (definitions.of(phi.from(latch))
              instanceof BinaryOp(Temp next, Binary op, Temp left, Const(long step))
          && op == Binary.ADD
          && !next.type().isFloat()
          && left.equals(phi.result())
          && next.type().normalize(step) != 0) {
        counters.add(new Counter(left, phi.from(preheader), next, next.type().normalize(step)));
      }
    }
    for (Counter counter : counters) {
      if (uses[counter.value.id()] == 1
          && uses[counter.next.id()] == 2
          && testOf(draft, definitions, loop, counter.next) instanceof Test test
          && draft.node(latch).jump instanceof Jump.Branch branch
          && (branch.condition().equals(counter.next)
              || uses[((Temp) branch.condition()).id()] == 1)
          && !loop.contains(definitions.blockOf(test.bound))) {
        Counter address =
            counters.stream()
                .filter(it -> it.value.type() == pointer && isAccessed(loop, it))
                .findFirst()
                .orElse(null);
        List<Instruction> setUp = draft.node(preheader).body;
        boolean isKnown = counter.start instanceof Const && test.bound instanceof Const;
        if (address == null && test.goesOn == Relation.NE && test.bound.equals(Value.of(0))
            || !(rounds(loop, counter, test, address != null || isKnown, setUp)
                instanceof Value rounds)) {
          return false;
        }
        Value goesOn =
            address != null && (!forSize || isKnown)
                ? untilEnd(address, rounds, counter.value.type(), setUp, latch)
                : untilZero(loop, rounds, counter.value.type());
        int exit = loop.contains(branch.ifTrue()) ? branch.ifFalse() : branch.ifTrue();
        draft.node(latch).jump = new Jump.Branch(goesOn, loop.header(), exit);
        return true;
      }
    }
    return false;
  }

  /** An address that each round uses stays within one object, and so has no value twice. */
  private boolean isAccessed(Loop loop, Counter counter) {
    return loop.ownBlocks().stream()
        .filter(it -> guards.dominators().dominates(it, loop.latches().getFirst()))
        .flatMap(it -> draft.node(it).body.stream())
        .anyMatch(it -> !it.isVolatile() && counter.value.equals(baseOf(it, definitions)));
  }

  /** How often the loop runs, without a sign; null if that is not known, or it may never end. */
  private @Nullable Value rounds(
      Loop loop, Counter counter, Test test, boolean ends, List<Instruction> code) {
    Type type = counter.value.type();
    boolean rises = counter.step > 0;
    Relation goesOn = rises ? test.goesOn : test.goesOn.swapped();
    boolean reaches = goesOn == Relation.SLE || goesOn == Relation.ULE;
    if (counter.start instanceof Const(long start) && test.bound instanceof Const(long bound)) {
      // Far from where any order wraps round, the rounds follow from the distance.
      long distance = rises ? bound - start : start - bound;
      long by = Math.abs(counter.step);
      long rounds = Math.ceilDiv(distance + (reaches ? 1 : 0), Math.max(1, by));
      boolean isSmall = LongStream.of(start, bound, by).allMatch(it -> it >= 0 && it < 1 << 30);
      return isSmall
              && rounds > 0
              && (rounds == 1 || test.goesOn.holds(type, start + counter.step, bound))
              && goesOn != Relation.EQ
              && test.goesOn.holds(type, start + (rounds - 1) * counter.step, bound)
              && !test.goesOn.holds(type, start + rounds * counter.step, bound)
          ? Value.of(rounds)
          : null;
    }
    boolean isOrder = goesOn == Relation.SLT || goesOn == Relation.ULT || reaches && ends;
    if (Math.abs(counter.step) != 1
        || !(isOrder
                ? guards.show(loop.header(), test.goesOn, counter.start, test.bound, type)
                : goesOn == Relation.NE && !ends)
            && !(goesOn == Relation.NE && type == pointer)) {
      return null;
    }
    Value distance =
        draft.binary(
            code,
            Binary.SUB,
            type,
            rises ? test.bound : counter.start,
            rises ? counter.start : test.bound);
    return reaches ? draft.binary(code, Binary.ADD, type, distance, Value.of(1)) : distance;
  }

  private Value untilEnd(
      Counter address, Value rounds, Type type, List<Instruction> setUp, int latch) {
    Value count =
        type == pointer
            ? rounds
            : draft.unary(setUp, type == Type.W ? Unary.EXTUW : Unary.COPY, pointer, rounds);
    Value end =
        draft.binary(
            setUp,
            address.step > 0 ? Binary.ADD : Binary.SUB,
            pointer,
            address.start,
            draft.binary(setUp, Binary.MUL, pointer, count, Value.of(Math.abs(address.step))));
    Temp goesOn = draft.temp(Type.W, "");
    draft.node(latch).body.add(new Compare(goesOn, Relation.NE, pointer, address.next, end));
    return goesOn;
  }

  private Value untilZero(Loop loop, Value rounds, Type type) {
    int latch = loop.latches().getFirst();
    Temp left = draft.temp(type, "rounds");
    Temp next = draft.binary(draft.node(latch).body, Binary.ADD, type, left, Value.of(-1));
    draft
        .node(loop.header())
        .phis
        .add(
            new Merge(left, new HashMap<>(Map.of(loop.entries().getFirst(), rounds, latch, next))));
    Temp goesOn = draft.temp(Type.W, "");
    draft.node(latch).body.add(new Compare(goesOn, Relation.NE, type, next, Value.of(0)));
    return goesOn;
  }
}
