package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.Pure;
import dev.opwright.il.Instruction.Store;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Jump;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Temp;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Identities on integers. Each gives a simpler instruction, or the same object if none applies. */
final class Algebra {
  private final Definitions definitions;
  private final MutableFunction draft;
  private final Consumer<Instruction> emit;

  /** {@code emit} places a helper instruction before the one being simplified. */
  Algebra(Definitions definitions, MutableFunction draft, Consumer<Instruction> emit) {
    this.definitions = definitions;
    this.draft = draft;
    this.emit = emit;
  }

  /** The result if every operand is constant and the operation is defined. */
  static @Nullable Const fold(Instruction instruction) {
    if (instruction instanceof UnaryOp(Temp result, Unary op, Const(long a))) {
      return Value.of(op.apply(result.type(), a));
    }
    if (instruction instanceof BinaryOp(Temp result, Binary op, Const(long a), Const(long b))) {
      return op.isDefined(result.type(), a, b) ? Value.of(op.apply(result.type(), a, b)) : null;
    }
    return instruction instanceof Compare(_, var relation, var type, Const(long a), Const(long b))
        ? Value.of(relation.holds(type, a, b) ? 1 : 0)
        : null;
  }

  Pure simplify(Pure instruction) {
    if (instruction instanceof UnaryOp(_, Unary op, Const _) && op == Unary.COPY) {
      return instruction;
    }
    if (fold(instruction) instanceof Const constant) {
      return copy(instruction.result(), constant);
    }
    return switch (instruction) {
      case UnaryOp unary -> unary(unary);
      case BinaryOp binary -> binary.result().type().isFloat() ? binary : binary(binary);
      case Compare compare -> compare.type().isFloat() ? compare : compare(compare);
    };
  }

  private static UnaryOp copy(Temp result, Value value) {
    return new UnaryOp(result, Unary.COPY, value);
  }

  private Pure unary(UnaryOp outer) {
    Temp result = outer.result();
    Unary op = outer.op();
    if (!(definitions.of(outer.operand()) instanceof UnaryOp(Temp middle, Unary inner, Value x))) {
      return outer;
    }
    if (op == inner && (op == Unary.NEG || op == Unary.CAST)) {
      return copy(result, x);
    }
    if (op == Unary.COPY && inner.keptBits() > 0 && middle.type() != result.type()) {
      return inner.keptBits() == 32 ? copy(result, x) : new UnaryOp(result, inner, x);
    }
    boolean bothExtend = op.keptBits() > 0 && inner.keptBits() > 0;
    return bothExtend && op.keptBits() <= inner.keptBits() ? new UnaryOp(result, op, x) : outer;
  }

  private Pure binary(BinaryOp binary) {
    Temp result = binary.result();
    Binary op = binary.op();
    Value left = binary.left();
    Value right = binary.right();
    if (right instanceof Const(long bits)) {
      return withConstant(binary, result.type().normalize(bits));
    }
    if (op.commutes() && left instanceof Const) {
      return new BinaryOp(result, op, right, left);
    }
    if (left.equals(right) && (op == Binary.SUB || op == Binary.XOR)) {
      return copy(result, Value.of(0));
    }
    if (left.equals(right) && (op == Binary.AND || op == Binary.OR)) {
      return copy(result, left);
    }
    return op == Binary.AND ? betweenBounds(binary) : binary;
  }

  private Pure withConstant(BinaryOp binary, long c) {
    Temp result = binary.result();
    Type type = result.type();
    Binary op = binary.op();
    Value left = binary.left();
    boolean identity =
        switch (op) {
          case ADD, SUB, OR, XOR -> c == 0;
          case MUL, DIV, UDIV -> c == 1;
          case AND -> c == -1;
          case SHL, SHR, SAR -> (c & (type.bits() - 1)) == 0;
          case REM, UREM -> false;
        };
    if (identity) {
      return copy(result, left);
    }
    if (c == 0 && (op == Binary.MUL || op == Binary.AND)) {
      return copy(result, Value.of(0));
    }
    if (op.isShift() && (c < 0 || c >= type.bits())) {
      return new BinaryOp(result, op, left, Value.of(c & (type.bits() - 1)));
    }
    if (op == Binary.SUB) {
      return new BinaryOp(result, Binary.ADD, left, Value.of(type.normalize(-c)));
    }
    Instruction source = definitions.of(left);
    // (x op a) op c = x op (a op c)
    if (op.commutes() && source instanceof BinaryOp(_, var inner, var x, Const a) && inner == op) {
      return new BinaryOp(result, op, x, Value.of(op.apply(type, a.bits(), c)));
    }
    // A mask sees nothing of an extension above it.
    if (op == Binary.AND
        && type == Type.W
        && source instanceof UnaryOp(_, Unary extension, Value x)
        && extension.keptBits() > 0
        && c >>> extension.keptBits() == 0) {
      return new BinaryOp(result, op, x, binary.right());
    }
    return op == Binary.XOR && c == 1 ? negation(binary, source) : binary;
  }

  /** {@code x >= a & x <= b} is one unsigned comparison, {@code x - a <= b - a}. */
  private Pure betweenBounds(BinaryOp and) {
    if (definitions.of(and.left()) instanceof Compare(_, var above, var type, Temp x, Const a)
        && definitions.of(and.right()) instanceof Compare(_, var below, var of, Temp y, Const b)
        && x.equals(y)
        && type == of
        && ((above == Relation.SGE && below == Relation.SLE)
            || (above == Relation.UGE && below == Relation.ULE))
        && below.holds(type, a.bits(), b.bits())) {
      Temp offset = draft.temp(type, "");
      emit.accept(new BinaryOp(offset, Binary.SUB, x, a));
      Value width = Value.of(type.normalize(b.bits() - a.bits()));
      return new Compare(and.result(), Relation.ULE, type, draft.resolve(offset), width);
    }
    return and;
  }

  private static Pure negation(Pure otherwise, @Nullable Instruction source) {
    return source instanceof Compare(_, Relation relation, Type type, Value a, Value b)
            && relation.negated() instanceof Relation opposite
        ? new Compare(otherwise.result(), opposite, type, a, b)
        : otherwise;
  }

  private Pure compare(Compare compare) {
    Temp result = compare.result();
    Relation relation = compare.relation();
    Value left = compare.left();
    if (left instanceof Const) {
      return new Compare(result, relation.swapped(), compare.type(), compare.right(), left);
    }
    if (left.equals(compare.right())) {
      return copy(result, Value.of(relation.holds(compare.type(), 0, 0) ? 1 : 0));
    }
    boolean isZero = relation == Relation.EQ && compare.right().equals(Value.of(0));
    return isZero ? negation(compare, definitions.of(left)) : compare;
  }

  /** A store keeps only low bytes, so it needs no extension of as many. */
  Store simplify(Store store) {
    return definitions.of(store.value()) instanceof UnaryOp(_, Unary op, Value x)
            && op.keptBits() >= store.scalar().size() * 8
        ? new Store(store.scalar(), x, store.address(), store.isVolatile())
        : store;
  }

  /** A branch tests against zero by itself. */
  Jump simplify(Jump.Branch branch) {
    if (branch.condition() instanceof Const(long bits)) {
      return new Jump.Goto((int) bits != 0 ? branch.ifTrue() : branch.ifFalse());
    }
    if (definitions.of(branch.condition())
            instanceof Compare(_, var relation, var type, var x, var y)
        && type == Type.W
        && y.equals(Value.of(0))) {
      if (relation == Relation.NE || relation == Relation.UGT) {
        return new Jump.Branch(x, branch.ifTrue(), branch.ifFalse());
      }
      if (relation == Relation.EQ || relation == Relation.ULE) {
        return new Jump.Branch(x, branch.ifFalse(), branch.ifTrue());
      }
    }
    return branch;
  }
}
