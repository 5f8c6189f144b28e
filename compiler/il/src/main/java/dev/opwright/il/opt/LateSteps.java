package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.Pure;
import dev.opwright.il.Jump;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.flow.Dominators;
import dev.opwright.il.flow.Loops;
import dev.opwright.il.flow.Loops.Loop;
import dev.opwright.il.opt.MutableFunction.Merge;
import java.util.HashSet;
import java.util.List;

/**
 * Computes a loop variable's next value after the last use of its old one, as {@code *p++} and
 * {@code while (n--)} do not. Both values can then have one register.
 */
final class LateSteps {
  /** Longer blocks are left alone, since each step is looked for among all their instructions. */
  private static final int MAX_BLOCK = 400;

  private LateSteps() {}

  static Function apply(Function function) {
    if (!LoopRotation.hasCycle(function)) {
      return function;
    }
    var definitions = new Definitions(function);
    var flow = new ControlFlow(function);
    var dominators = new Dominators(flow);
    var loops = new Loops(flow, dominators);
    var draft = new MutableFunction(function);
    int[] uses = new int[function.tempCount()];
    function.forEachOperand(
        it -> {
          if (it instanceof Temp temp) {
            uses[temp.id()]++;
          }
        });
    var moved = new HashSet<Temp>();
    for (Loop loop : loops.all()) {
      for (Merge phi : draft.node(loop.header()).phis) {
        int latch = loop.latches().getFirst();
        Value next = phi.from(latch);
        int block = definitions.blockOf(next);
        if (definitions.of(next) instanceof Pure step
            && loops.innermost(block) == loop
            && draft.node(block).body.size() <= MAX_BLOCK
            && moved.add(step.result())) {
          long inLatch =
              draft.node(latch).body.stream()
                      .flatMap(it -> it.operands().stream())
                      .filter(next::equals)
                      .count()
                  + (next.equals(draft.node(latch).jump.operand()) ? 1 : 0);
          if (block != latch
              && loops.innermost(latch) == loop
              && uses[step.result().id()] == inLatch + 1
              && stepOf(step, phi.result()) != 0) {
            draft.node(block).body.remove(step);
            draft.node(latch).body.addFirst(step);
            block = latch;
          }
          delay(draft, draft.node(block), step, phi.result(), uses);
        }
      }
    }
    return draft.finishIfChanged();
  }

  /** The constant that an instruction adds to a value; zero if it does anything else. */
  private static long stepOf(Pure step, Temp old) {
    return step instanceof BinaryOp(Temp next, Binary op, Temp left, Const(long by))
            && op == Binary.ADD
            && !next.type().isFloat()
            && left.equals(old)
        ? by
        : 0;
  }

  private static void delay(
      MutableFunction draft, MutableFunction.Node node, Pure step, Temp old, int[] uses) {
    List<Instruction> body = node.body;
    Temp next = step.result();
    int from = body.indexOf(step);
    int to = from;
    for (int at = from + 1;
        from >= 0 && at < body.size() && !body.get(at).operands().contains(next);
        at++) {
      to = body.get(at).operands().contains(old) ? at : to;
    }
    if (from < 0 || step instanceof BinaryOp binary && binary.op().isDivision()) {
      return;
    }
    body.add(to, body.remove(from));
    long by = stepOf(step, old);
    if (by == 0
        || !(node.jump instanceof Jump.Branch(Temp condition, int ifTrue, int ifFalse))
        || condition.id() >= uses.length) {
      return;
    }
    // A test for equality can as well be made of the new value.
    Compare test =
        condition.equals(old)
            ? new Compare(condition, Relation.NE, old.type(), old, Value.of(0))
            : body.stream().filter(it -> condition.equals(it.result())).findFirst().orElse(null)
                        instanceof Compare own
                    && uses[condition.id()] == 1
                ? own
                : null;
    if (test != null
        && test.left().equals(old)
        && test.right() instanceof Const(long bound)
        && (test.relation() == Relation.EQ || test.relation() == Relation.NE)) {
      Temp result = draft.temp(Type.W, "");
      body.remove(test);
      body.add(
          new Compare(
              result,
              test.relation(),
              test.type(),
              next,
              Value.of(test.type().normalize(bound + by))));
      node.jump = new Jump.Branch(result, ifTrue, ifFalse);
    }
  }
}
