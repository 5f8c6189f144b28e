package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Derives the patterns of what changes the flow: jumps, branches, calls, returns and traps. */
final class Transfers {
  /** A jump that reaches so far is as good as any for following a skip. */
  private static final long AMPLE = 1000;

  /** Jumps and calls to a computed address. */
  final List<Pattern> indirect = new ArrayList<>();

  /** Comparisons that branch, or that a branch on flags follows. */
  final List<Pattern> branches = new ArrayList<>();

  private final Survey survey;
  private final Readings readings;
  private final Computations computations;
  private final Proofs proofs;
  private final Roles roles;
  private final long tag;
  private final @Nullable Pattern idle;
  private final List<Pattern> jumps = new ArrayList<>();
  private final List<Pattern> calls = new ArrayList<>();
  private final Map<Expr, List<Pattern>> onFlags = new LinkedHashMap<>();
  private final Map<String, Pattern> traps = new TreeMap<>();
  private final List<Pattern> preamble = new ArrayList<>();
  private @Nullable Pattern poppingReturn;
  private int shift;

  Transfers(
      Survey survey,
      Readings readings,
      Opcodes all,
      Computations computations,
      Roles roles,
      Proofs proofs) {
    this.survey = survey;
    this.readings = readings;
    this.computations = computations;
    this.roles = roles;
    this.proofs = proofs;
    this.tag = survey.codeTag;
    List<Opcode> opcodes = all.all.stream().filter(it -> !it.effects().mayTrap()).toList();
    this.idle = idle(opcodes);
    opcodes.forEach(this::read);
    if (roles.returns() instanceof ReturnStack.Found stack) {
      readStack(stack, all);
    }
    if (jumps.isEmpty()) {
      var always = new AlwaysTaken(survey.bits, roles.zero(), all.all, proofs);
      opcodes.forEach(opcode -> readAsCertain(opcode, always));
    }
    jumps.sort(Comparator.comparingInt(it -> it.cost().rank()));
    calls.sort(Comparator.comparingInt(it -> it.cost().rank()));
    opcodes.forEach(this::readSkip);
    callThroughJumps();
    survey.assumed.forEach(this::establish);
  }

  /** Call this once. It also finds the comparisons that go with each condition on flags. */
  Control control() {
    List<Expr> formulas = List.copyOf(onFlags.keySet());
    var conditions = new ArrayList<Control.Condition>();
    onFlags.forEach(
        (formula, patterns) -> {
          patterns.sort(Comparator.comparingInt(it -> it.cost().rank()));
          int opposite =
              IntStream.range(0, formulas.size())
                  .filter(it -> proofs.same(formulas.get(it), Exprs.not(formula)))
                  .findFirst()
                  .orElse(-1);
          int field = Fields.in(formula).nextSetBit(0);
          var flag = new Expr.Field(field, 1);
          boolean isFlag = Fields.isFlag(field) && Fields.in(formula).cardinality() == 1;
          for (Pattern test : computations.testsFor(formula)) {
            branches.add(test.testing(conditions.size(), patterns.getFirst().cost()));
          }
          conditions.add(
              new Control.Condition(
                  List.copyOf(patterns),
                  opposite,
                  isFlag ? Flags.of(field, !proofs.same(formula, flag)) : Flags.NONE));
        });
    return new Control(
        jumps,
        calls,
        conditions,
        traps,
        preamble,
        poppingReturn,
        poppingReturn == null || roles.returns() == null ? null : roles.returns().stack(),
        shift,
        tag,
        ReturnStack.handler(survey, readings, proofs));
  }

  /** What fills a delay slot: an opcode that does nothing, or one whose result can be dropped. */
  private @Nullable Pattern idle(List<Opcode> opcodes) {
    for (Opcode opcode : opcodes) {
      Effects effects = opcode.effects();
      var given = new HashMap<Integer, Step.Filler>();
      if (effects.goesStraightOn()
          && !effects.touchesMemory()
          && opcode.addresses().isEmpty()
          && effects.writes().keySet().stream()
              .allMatch(it -> opcode.direct(it, roles.zero(), given))) {
        return new PatternBuilder(opcode, proofs, given).plain();
      }
    }
    return null;
  }

  /** A program sets each mode that it counts on, in case it does not start from a reset. */
  private void establish(Unit mode, long value) {
    int field = readings.state.fieldOf(mode.element());
    for (Reading reading : readings.all()) {
      Effects effects = reading.effects();
      if (mode.width() == 1
          && effects.goesStraightOn()
          && effects.stores().isEmpty()
          && effects.writes().keySet().equals(Set.of(field))
          && Fields.changed(new Expr.Field(field, mode.element().width()), effects.written(field))
              == mode.mask()
          && Exprs.is(Fields.part(effects.written(field), mode.low(), 1), value)) {
        preamble.add(Pattern.plain(List.of(Step.of(reading, Map.of())), 0, reading.cost()));
        return;
      }
    }
  }

  private void read(Opcode opcode) {
    Effects effects = opcode.effects();
    if (effects.trap() != null) {
      if (effects.results().isEmpty() && !effects.touchesMemory() && effects.jump() == null) {
        traps.putIfAbsent(effects.trap(), new PatternBuilder(opcode, proofs).plain());
      }
    } else if (effects.jump() instanceof Effects.Transfer jump
        && effects.skipIf() == null
        && !effects.touchesMemory()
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
        || opcode.effects().touchesMemory()
        || jump.delayed() && idle == null) {
      return;
    }
    if (always.operandsFor(opcode, jump.condition())
        instanceof Map<Integer, Step.Filler> operands) {
      readJump(opcode, jump, operands);
    } else if (always.establishing(jump.condition()) instanceof Pattern first) {
      preamble.addAll(preamble.isEmpty() ? List.of(first) : List.of());
      readJump(opcode, jump, Map.of());
    }
  }

  private void readBranch(Opcode opcode, Effects.Transfer jump) {
    var given = new HashMap<Integer, Step.Filler>();
    BitSet tested = Fields.in(jump.condition());
    if (opcode.effects().results().stream()
            .allMatch(it -> !tested.get(it) && opcode.direct(it, roles.zero(), given))
        && !opcode.effects().readsBack()
        && Destination.of(opcode.reading(), jump.target(), readings, proofs)
            instanceof Destination to) {
      given.put(to.slot(), new Step.Label(to));
      addBranch(opcode, jump.condition(), given, it -> padded(it, jump));
    }
  }

  private void addBranch(
      Opcode opcode,
      Expr condition,
      Map<Integer, Step.Filler> given,
      UnaryOperator<Pattern> finish) {
    if (!Fields.readsOnlyState(condition)) {
      computations.tests(opcode, condition, given).stream().map(finish).forEach(branches::add);
      return;
    }
    Expr known =
        onFlags.keySet().stream()
            .filter(it -> proofs.same(it, condition))
            .findFirst()
            .orElse(condition);
    onFlags
        .computeIfAbsent(known, _ -> new ArrayList<>())
        .add(finish.apply(new PatternBuilder(opcode, proofs, given).plain()));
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
          .max(Comparator.comparingLong(jump -> Math.min(AMPLE, jump.destination().most())))
          .ifPresent(
              jump -> addBranch(opcode, Exprs.not(condition), Map.of(), it -> it.then(jump)));
    }
  }

  private void readJump(Opcode opcode, Effects.Transfer jump, Map<Integer, Step.Filler> operands) {
    Effects effects = opcode.effects();
    List<Integer> results = effects.results();
    if (results.isEmpty()) {
      addJump(opcode, jump, Op.JUMP, new PatternBuilder(opcode, proofs, operands));
    } else if (results.size() == 1
        && !effects.readsBack()
        && isWayBack(opcode, jump, effects.written(results.getFirst()))) {
      for (Op op : List.of(Op.JUMP, Op.CALL)) {
        var given = new HashMap<>(operands);
        if (opcode.direct(results.getFirst(), op == Op.CALL ? roles.link() : roles.zero(), given)) {
          var writes = new TreeMap<>(effects.writes());
          writes.remove(results.getFirst());
          Opcode unlinked = opcode.with(effects.with(writes, List.of(), List.of()));
          addJump(unlinked, jump, op, new PatternBuilder(unlinked, proofs, given));
        }
      }
    }
  }

  private void readStack(ReturnStack.Found stack, Opcodes all) {
    Opcode leave = all.of(stack.leave(), stack.fields());
    if (leave == null || !leave.effects().results().isEmpty() || leave.effects().mayTrap()) {
      return;
    }
    for (Reading reading : stack.calls()) {
      if (all.of(reading, stack.fields()) instanceof Opcode call
          && call.effects().results().isEmpty()
          && !call.effects().mayTrap()
          && call.effects().jump() instanceof Effects.Transfer jump
          && (!jump.delayed() || idle != null && idle.cells() == readings.alignment())) {
        addJump(call, jump, Op.CALL, new PatternBuilder(call, proofs));
      }
    }
    poppingReturn =
        padded(
            new PatternBuilder(leave, proofs).plain(),
            Objects.requireNonNull(leave.effects().jump()));
  }

  private boolean isWayBack(Opcode opcode, Effects.Transfer jump, Expr value) {
    long length =
        (long) opcode.reading().cells() + (jump.delayed() && idle != null ? idle.cells() : 0);
    Expr back = Proofs.plus(readings.here(), length);
    // Of a value, only the bits count that the counter has.
    return proofs.equal(
        Proofs.or(back, Exprs.constant(back.width(), tag)),
        Exprs.resize(opcode.reading().placed(value), back.width(), false),
        readings.isPlaced());
  }

  private void addJump(Opcode opcode, Effects.Transfer jump, Op op, PatternBuilder leaves) {
    if (Destination.of(opcode.reading(), jump.target(), readings, proofs)
        instanceof Destination to) {
      leaves.fill(to.slot(), new Step.Label(to));
      (op == Op.CALL ? calls : jumps).add(padded(leaves.plain(), jump));
      return;
    }
    // Where registers are narrow, a pointer may count the units of instructions.
    Expr target = jump.target();
    int moved = 0;
    if (survey.reloads
        && target instanceof Expr.Binary(var how, var of, Expr.Const(_, long count), _)
        && how == BinaryOp.SHIFT_LEFT
        && 1L << count <= readings.alignment()) {
      target = of;
      moved = (int) count;
    }
    if ((indirect.isEmpty() || moved == shift)
        && new FormulaTrees(survey.bits, survey.data, leaves)
                .address(target, readings.alignment() - 1)
            instanceof Node to
        && Node.BOTTOM_UP.nodes(to).stream().noneMatch(it -> it.op().loads())
        && (tag == 0 || target instanceof Expr.Binary)
        && leaves.pattern(Node.of(op, to), List.of()) instanceof Pattern pattern
        && !pattern.inputs().isEmpty()) {
      shift = moved;
      indirect.addAll(Computations.inAllOrders(List.of(padded(pattern, jump))));
    }
  }

  /** Where calls push and none is computed, a call goes to a jump through the register. */
  private void callThroughJumps() {
    if (poppingReturn == null
        || jumps.isEmpty()
        || calls.isEmpty()
        || indirect.stream().anyMatch(it -> it.tree().op() == Op.CALL)) {
      return;
    }
    Pattern call = calls.getLast();
    Pattern over = jumps.getFirst();
    for (Pattern jump : List.copyOf(indirect)) {
      var steps = new ArrayList<Step>();
      call.steps()
          .forEach(it -> steps.add(it.skipping(call.steps().size() - 1 + over.steps().size())));
      over.steps()
          .forEach(it -> steps.add(it.skipping(over.steps().size() - 1 + jump.steps().size())));
      indirect.add(
          jump.after(Pattern.plain(steps, 0, call.cost().plus(over.cost())))
              .withTree(Node.of(Op.CALL, jump.tree().left())));
    }
  }

  private Pattern padded(Pattern pattern, Effects.Transfer jump) {
    return jump.delayed() && idle != null ? pattern.then(idle) : pattern;
  }
}
