package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.Load;
import dev.opwright.il.Instruction.Pure;
import dev.opwright.il.Instruction.Store;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Jump;
import dev.opwright.il.Relation;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.flow.Dominators;
import dev.opwright.il.opt.AliasAnalysis.Place;
import dev.opwright.il.opt.MutableFunction.Merge;
import dev.opwright.il.opt.MutableFunction.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Value numbering down the dominator tree, simplifying as it goes. Afterwards nothing is computed,
 * tested or loaded again where an earlier result is at hand.
 */
final class ValueNumbering {
  /** How many places' contents are remembered, which bounds the cost of a store. */
  private static final int MAX_CONTENTS = 24;

  /** How many operations deep an address is searched for constants, and how far they may lead. */
  private static final int OFFSET_DEPTH = 4;

  private static final int MAX_OFFSET = 2000;

  private record Expression(Enum<?> op, Type result, Type operands, Value left, Value right) {}

  /** A value that holds in the blocks that {@code block} dominates. */
  private record Known(int block, Value value) {}

  /** What a place holds, and the load that gave it, unless a store did. */
  private record Content(Place place, Scalar scalar, Value value, @Nullable Load load) {}

  private final MutableFunction draft;
  private final ControlFlow flow;
  private final Dominators dominators;
  private final Definitions definitions = new Definitions();
  private final Algebra algebra;
  private final AliasAnalysis aliases;
  private final int pointerBits;
  private final Map<Expression, Known> expressions = new HashMap<>();
  private final Map<Value, Known> conditions = new HashMap<>();
  private final Map<Integer, List<Content>> contentsAfter = new HashMap<>();
  private List<Content> contents = new ArrayList<>();
  private int block;

  private ValueNumbering(Function function, int pointerBits) {
    draft = new MutableFunction(function);
    flow = new ControlFlow(function);
    dominators = new Dominators(flow);
    algebra = new Algebra(definitions, draft, this::add);
    aliases = new AliasAnalysis(definitions, pointerBits);
    this.pointerBits = pointerBits;
  }

  static Function apply(Function function, int pointerBits) {
    var numbering = new ValueNumbering(function, pointerBits);
    for (int block : numbering.dominators.preorder()) {
      numbering.visit(block);
    }
    return numbering.draft.finishIfChanged();
  }

  private void visit(int index) {
    block = index;
    Node node = draft.node(block);
    arrive();
    node.phis.removeIf(this::replaceIfTrivial);
    List<Instruction> old = node.body;
    node.body = new ArrayList<>();
    for (Instruction instruction : old) {
      add(withOffsetLast(draft.resolved(instruction)));
    }
    node.jump = node.jump.mapOperand(draft::resolve);
    if (node.jump instanceof Jump.Branch branch) {
      node.jump = algebra.simplify(branch);
    }
    if (node.jump instanceof Jump.Branch(Value condition, int ifTrue, int ifFalse)
        && valueOf(conditions.get(condition)) instanceof Value truth) {
      node.jump = algebra.simplify(new Jump.Branch(truth, ifTrue, ifFalse));
    }
    contentsAfter.put(block, contents);
  }

  /** Takes what all the edges into the block agree on, and what a sole edge's branch has shown. */
  private void arrive() {
    List<Integer> before = flow.predecessors(block);
    contents = new ArrayList<>();
    if (before.isEmpty() || flow.startsCycle(block)) {
      return;
    }
    contents.addAll(contentsAfter.getOrDefault(before.getFirst(), List.of()));
    for (int other : before.subList(1, before.size())) {
      List<Content> theirs = contentsAfter.getOrDefault(other, List.of());
      contents.removeIf(content -> theirs.stream().noneMatch(same -> same == content));
    }
    if (before.size() == 1
        && draft.node(before.getFirst()).jump instanceof Jump.Branch branch
        && branch.ifTrue() != branch.ifFalse()) {
      int truth = branch.ifTrue() == block ? 1 : 0;
      conditions.put(branch.condition(), new Known(block, Value.of(truth)));
      if (definitions.of(branch.condition()) instanceof Compare test) {
        expressions.put(expression(test), new Known(block, Value.of(truth)));
        if (test.relation().negated() instanceof Relation opposite) {
          var negated = new Expression(opposite, Type.W, test.type(), test.left(), test.right());
          expressions.put(negated, new Known(block, Value.of(1 - truth)));
        }
      }
    }
  }

  private boolean replaceIfTrivial(Merge phi) {
    Value only = null;
    for (int before : flow.predecessors(block)) {
      Value input = draft.resolve(phi.from(before));
      if (!input.equals(phi.result())) {
        if (only != null && !only.equals(input)) {
          return false;
        }
        only = input;
      }
    }
    draft.replace(phi.result(), only == null ? Value.of(0) : only);
    return true;
  }

  private @Nullable Value valueOf(@Nullable Known known) {
    return known != null && dominators.dominates(known.block, block) ? known.value : null;
  }

  /** Turns {@code a[i + 1]} into {@code (a + i)[1]}, so that neighbours share their address. */
  private Instruction withOffsetLast(Instruction access) {
    if (pointerBits == 16
        || !(access instanceof Load || access instanceof Store)
        || !(access.operands().getLast() instanceof Temp address)
        || definitions.of(address) instanceof BinaryOp(_, _, Value base, Const _)
            && offsetIn(base, OFFSET_DEPTH - 1) == 0) {
      return access;
    }
    long offset = address.type().normalize(offsetIn(address, OFFSET_DEPTH));
    if (offset == 0 || offset < -MAX_OFFSET || offset > MAX_OFFSET) {
      return access;
    }
    Value moved =
        computed(
            Binary.ADD, address.type(), withoutOffset(address, OFFSET_DEPTH), Value.of(offset));
    return access instanceof Store store
        ? new Store(store.scalar(), store.value(), moved, store.isVolatile())
        : access.mapOperands(_ -> moved);
  }

  /** The constant part of a value that is built of sums and of products with constants. */
  private long offsetIn(Value value, int depth) {
    if (depth == 0
        || !(definitions.of(value) instanceof BinaryOp(_, Binary op, Value left, Value right))) {
      return 0;
    }
    return switch (op) {
      case ADD ->
          offsetIn(left, depth - 1)
              + (right instanceof Const(long bits) ? bits : offsetIn(right, depth - 1));
      case MUL -> right instanceof Const(long factor) ? offsetIn(left, depth - 1) * factor : 0;
      case SHL ->
          right instanceof Const(long count) && count >= 0 && count < 32
              ? offsetIn(left, depth - 1) << count
              : 0;
      default -> 0;
    };
  }

  private Value withoutOffset(Value value, int depth) {
    if (offsetIn(value, depth) == 0
        || !(definitions.of(value)
            instanceof BinaryOp(Temp result, Binary op, Value left, Value right))) {
      return value;
    }
    Value rest = withoutOffset(left, depth - 1);
    return op == Binary.ADD && right instanceof Const
        ? rest
        : computed(op, result.type(), rest, withoutOffset(right, depth - 1));
  }

  private Value computed(Binary op, Type type, Value left, Value right) {
    Temp result = draft.temp(type, "");
    compute(new BinaryOp(result, op, left, right));
    return draft.resolve(result);
  }

  private void add(Instruction instruction) {
    if (instruction instanceof Pure pure) {
      compute(pure);
    } else if (instruction instanceof Load load && !load.isVolatile()) {
      load(load);
    } else {
      if (AliasAnalysis.clobbers(instruction)) {
        contents.clear();
      } else if (aliases.written(instruction) instanceof Place place) {
        contents.removeIf(content -> aliases.mayOverlap(content.place, place));
        if (instruction instanceof Store store && !store.isVolatile()) {
          remember(new Content(place, store.scalar(), store.value(), null));
        }
      }
      keep(instruction instanceof Store store ? algebra.simplify(store) : instruction);
    }
  }

  private void compute(Pure original) {
    Pure pure = original;
    for (Pure next = algebra.simplify(pure); next != pure; next = algebra.simplify(pure)) {
      pure = next;
    }
    Temp result = pure.result();
    if (pure instanceof UnaryOp(_, Unary op, Value source)
        && op == Unary.COPY
        && !(source instanceof Temp temp && temp.type() != result.type())) {
      draft.replace(
          result,
          source instanceof Value.Const(long bits)
              ? Value.of(result.type().normalize(bits))
              : source);
      return;
    }
    Expression expression = expression(pure);
    if (valueOf(expressions.get(expression)) instanceof Value earlier) {
      draft.replace(result, earlier);
    } else {
      expressions.put(expression, new Known(block, result));
      keep(pure);
    }
  }

  private static Expression expression(Pure pure) {
    Type type = pure.result().type();
    return switch (pure) {
      case UnaryOp(_, var op, var operand) -> new Expression(op, type, type, operand, operand);
      case BinaryOp(_, var op, Temp a, Temp b) when op.commutes() && a.id() > b.id() ->
          new Expression(op, type, type, b, a);
      case BinaryOp(_, var op, var a, var b) -> new Expression(op, type, type, a, b);
      case Compare(_, var relation, var of, var a, var b) ->
          new Expression(relation, type, of, a, b);
    };
  }

  private void load(Load load) {
    Place place = aliases.place(load.address(), load.scalar().size());
    Type type = load.result().type();
    for (Content content : contents) {
      if (content.scalar != load.scalar()
          || content.place.offset() != place.offset()
          || !content.place.base().equals(place.base())) {
        continue;
      }
      Load earlier = content.load;
      if (earlier != null && earlier.result().type() == type && earlier.signed() == load.signed()) {
        draft.replace(load.result(), content.value);
        return;
      }
      if (earlier == null || earlier.result().type() == load.scalar().carrier()) {
        compute(SlotPromotion.asLoaded(load, content.value));
        return;
      }
    }
    remember(new Content(place, load.scalar(), load.result(), load));
    keep(load);
  }

  private void remember(Content content) {
    if (contents.size() == MAX_CONTENTS) {
      contents.removeFirst();
    }
    contents.add(content);
  }

  private void keep(Instruction instruction) {
    definitions.note(instruction, block);
    draft.node(block).body.add(instruction);
  }
}
