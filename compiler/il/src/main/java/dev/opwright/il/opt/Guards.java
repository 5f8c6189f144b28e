package dev.opwright.il.opt;

import dev.opwright.il.Function;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Jump;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.flow.Dominators;

/** Tells what the branches on the way to a block have shown. */
record Guards(Function function, Definitions definitions, ControlFlow flow, Dominators dominators) {
  private static final int MAX_DISTANCE = 32;

  /** Whether a relation is sure to hold in a block. */
  boolean show(int start, Relation relation, Value left, Value right, Type type) {
    if (left instanceof Const(long a) && right instanceof Const(long b)) {
      return relation.holds(type, a, b);
    }
    int block = start;
    for (int distance = 0; distance < MAX_DISTANCE && block != 0; distance++) {
      int above = dominators.immediate(block);
      if (flow.predecessors(block).size() == 1
          && function.blocks().get(above).jump()
              instanceof Jump.Branch(Value condition, int ifTrue, int ifFalse)
          && ifTrue != ifFalse) {
        Compare test =
            definitions.of(condition) instanceof Compare own
                ? own
                : new Compare(new Temp(0, Type.W, ""), Relation.NE, Type.W, condition, Value.of(0));
        Relation known = block == ifTrue ? test.relation() : test.relation().negated();
        if (known != null
            && test.type() == type
            && (test.left().equals(left)
                    && test.right().equals(right)
                    && implies(known, relation, left, right)
                || test.left().equals(right)
                    && test.right().equals(left)
                    && implies(known.swapped(), relation, left, right))) {
          return true;
        }
      }
      block = above;
    }
    return false;
  }

  private static boolean implies(Relation known, Relation wanted, Value left, Value right) {
    return known == wanted
        || known == Relation.NE
            && (wanted == Relation.ULT && left.equals(Value.of(0))
                || wanted == Relation.UGT && right.equals(Value.of(0)));
  }
}
