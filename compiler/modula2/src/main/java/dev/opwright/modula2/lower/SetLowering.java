package dev.opwright.modula2.lower;

import dev.opwright.il.Binary;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.modula2.syntax.Operator;
import dev.opwright.modula2.tree.Action;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Term;
import java.math.BigInteger;

/** Lowers sets: a small one is a number, and a large one is the address of its bytes. */
record SetLowering(TermLowering terms, Emitter code) {
  private Value op(Binary op, Type type, Value left, Value right) {
    return code.out.binary(op, type, left, right);
  }

  private Value operand(Term set) {
    return set.type().isScalar() ? terms.value(set) : terms.address(set);
  }

  Value combine(Term.Operation operation) {
    Value left = operand(operation.left());
    Value right = operand(operation.right());
    DataType set = operation.type();
    if (set.isScalar()) {
      return combine(operation.operator(), Shape.of(set).type(), left, right);
    }
    Value result = code.slot(set, "");
    code.runtime(
        "CombineSets",
        result,
        left,
        Value.of(operation.operator().toString().charAt(0)),
        right,
        Value.of(set.size()));
    return result;
  }

  private Value combine(Operator operator, Type type, Value left, Value right) {
    return switch (operator) {
      case ADD -> op(Binary.OR, type, left, right);
      case MULTIPLY -> op(Binary.AND, type, left, right);
      case DIVIDE -> op(Binary.XOR, type, left, right);
      default -> op(Binary.XOR, type, op(Binary.OR, type, left, right), right);
    };
  }

  /** A word that is 1 if the relation holds. */
  Value compare(Term.Comparison comparison) {
    var set = (DataType.SetType) comparison.right().type();
    Operator operator = comparison.operator();
    if (operator == Operator.IN) {
      return contains(comparison.left(), comparison.right(), set);
    }
    Value first = operand(comparison.left());
    Value second = operand(comparison.right());
    Value left = operator == Operator.AT_LEAST ? second : first;
    Value right = operator == Operator.AT_LEAST ? first : second;
    boolean equality = operator == Operator.EQUAL || operator == Operator.UNEQUAL;
    Relation relation = operator == Operator.UNEQUAL ? Relation.NE : Relation.EQ;
    if (set.isScalar()) {
      Type type = Shape.of(set).type();
      return code.out.compare(
          relation, type, equality ? left : op(Binary.OR, type, left, right), right);
    }
    return code.out.compare(
        relation,
        terms.lowering.word.type(),
        code.runtime(equality ? "SameBytes" : "IsSubset", left, right, Value.of(set.size())),
        Value.of(1));
  }

  private Value contains(Term element, Term members, DataType.SetType set) {
    Value value = terms.value(element);
    Value bits = operand(members);
    var given = (DataType.Ordinal) element.type();
    Value.Temp result = code.fixed(Type.W, Value.of(0));
    FunctionBuilder.Label done = code.out.label("done");
    if (!set.element().holds(given)) {
      code.require(terms.checks.inside(value, given, set.element()), done);
    }
    Value position = position(value, given, set);
    Type type = set.isScalar() ? Shape.of(set).type() : Type.W;
    if (!set.isScalar()) {
      bits = code.load(new Shape(1, false, false), byteOf(bits, position), members);
      position = op(Binary.AND, Type.W, position, Value.of(7));
    }
    code.out.assign(
        result, op(Binary.AND, type, op(Binary.SHR, type, bits, position), Value.of(1)));
    code.out.place(done);
    return result;
  }

  /** The number of an element's bit, as a word of the IL. */
  private Value position(Value element, DataType type, DataType.SetType set) {
    return code.add(
        Type.W,
        code.resized(element, Shape.of(type), Type.W),
        Value.of(-set.element().low().longValue()));
  }

  private Value position(Term element, DataType.SetType set) {
    return position(terms.value(element), element.type(), set);
  }

  private Value byteOf(Value set, Value position) {
    Type type = code.pointer.type();
    return code.add(
        type,
        set,
        code.resized(
            op(Binary.SHR, Type.W, position, Value.of(3)), new Shape(4, false, false), type));
  }

  void include(Action.Include action) {
    var set = (DataType.SetType) action.set().type();
    Value position = position(action.element(), set);
    Operator operator = action.include() ? Operator.ADD : Operator.SUBTRACT;
    if (!set.isScalar()) {
      change(
          action.set(),
          new Shape(1, false, false),
          byteOf(terms.address(action.set()), position),
          operator,
          op(Binary.AND, Type.W, position, Value.of(7)));
    } else if (action.set() instanceof Term.Use) {
      Type type = Shape.of(set).type();
      terms.assign(
          action.set(),
          combine(
              operator,
              type,
              terms.value(action.set()),
              op(Binary.SHL, type, Value.of(1), position)));
    } else {
      change(action.set(), Shape.of(set), terms.address(action.set()), operator, position);
    }
  }

  private void change(Term set, Shape shape, Value address, Operator operator, Value position) {
    code.store(
        shape,
        combine(
            operator,
            shape.type(),
            code.load(shape, address, set),
            op(Binary.SHL, shape.type(), Value.of(1), position)),
        address,
        set);
  }

  Value build(Term.SetBuilder builder) {
    var set = (DataType.SetType) builder.type();
    Value result = set.isScalar() ? Value.of(builder.constant().longValue()) : code.slot(set, "");
    if (!set.isScalar()) {
      terms.storeAt(result, new Term.Whole(builder.constant(), set));
    }
    for (Term.Members members : builder.members()) {
      Value first = position(members.first(), set);
      Value last = members.last() == null ? first : position(members.last(), set);
      if (set.isScalar()) {
        Type type = Shape.of(set).type();
        Value bits =
            members.last() == null
                ? op(Binary.SHL, type, Value.of(1), first)
                : op(
                    Binary.AND,
                    type,
                    op(Binary.SHL, type, Value.of(-1), first),
                    op(Binary.SUB, type, op(Binary.SHL, type, Value.of(2), last), Value.of(1)));
        result = op(Binary.OR, type, result, bits);
      } else {
        code.runtime("IncludeRange", result, first, last);
      }
    }
    return result;
  }

  Value shift(Term.Intrinsic intrinsic) {
    DataType set = intrinsic.type();
    long width =
        set instanceof DataType.SetType members
            ? members.element().count().longValue()
            : set.size() * 8;
    boolean rotates = intrinsic.function() == Term.Intrinsic.Function.ROTATE;
    Value bits = operand(intrinsic.arguments().getFirst());
    Term distance = intrinsic.arguments().getLast();
    Value by = code.resized(terms.value(distance), Shape.of(distance.type()), Type.W);
    if (rotates) {
      by = new ArithmeticLowering(code, terms.checks).modulus(Type.W, by, Value.of(width));
    }
    if (!set.isScalar()) {
      Value result = code.slot(set, "");
      terms.storeAt(result, new Term.Whole(BigInteger.ZERO, set));
      code.runtime("IncludeShifted", result, bits, Value.of(width), by);
      if (rotates) {
        code.runtime(
            "IncludeShifted",
            result,
            bits,
            Value.of(width),
            code.add(Type.W, by, Value.of(-width)));
      }
      return result;
    }
    Type type = Shape.of(set).type();
    Value right =
        rotates
            ? op(Binary.SUB, Type.W, Value.of(width), by)
            : code.out.unary(Unary.NEG, Type.W, by);
    Value moved =
        op(
            Binary.OR,
            type,
            shifted(Binary.SHL, type, bits, by, width),
            shifted(Binary.SHR, type, bits, right, width));
    return op(Binary.AND, type, moved, Value.of(-1L >>> (64 - width)));
  }

  /** Nothing, if the distance is negative or at least the width. */
  private Value shifted(Binary direction, Type type, Value bits, Value by, long width) {
    Value near =
        code.resized(
            code.out.compare(Relation.ULT, Type.W, by, Value.of(width)),
            new Shape(4, false, false),
            type);
    return op(
        Binary.AND, type, op(direction, type, bits, by), code.out.unary(Unary.NEG, type, near));
  }
}
