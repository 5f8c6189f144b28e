package dev.opwright.il.random;

import static dev.opwright.il.Value.of;

import dev.opwright.il.Binary;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.FunctionBuilder.Label;
import dev.opwright.il.Instruction;
import dev.opwright.il.Relation;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Emits random expressions whose values are fully defined. */
final class RandomValues {
  private static final double[] REALS = {
    0, -0.0, 1, -1.5, 0.1, 1e9, 1e-40, 3e38, 1e300, 5e-324, Double.POSITIVE_INFINITY, Double.NaN
  };

  final List<Type> types;
  final List<Temp> variables = new ArrayList<>();
  final List<Temp> counters = new ArrayList<>();

  /** Small stack slots, all of 16 bytes and initialised. */
  final List<Value> slots = new ArrayList<>();

  private final Random random;
  private final FunctionBuilder out;
  private final Type pointer;

  RandomValues(Random random, FunctionBuilder out, Type pointer, List<Type> types) {
    this.random = random;
    this.out = out;
    this.pointer = pointer;
    this.types = types;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  Value constant(Type type) {
    if (type.isFloat()) {
      double real =
          random.nextBoolean() ? REALS[random.nextInt(REALS.length)] : random.nextGaussian() * 100;
      return type == Type.S ? Value.ofSingle((float) real) : Value.ofDouble(real);
    }
    return of(
        switch (random.nextInt(6)) {
          case 0 -> random.nextInt(3) - 1;
          case 1, 2 -> random.nextInt(40) - 8;
          case 3 -> (1L << pick(List.of(7, 8, 11, 15, 16, 31, 32, 63))) - random.nextInt(2);
          case 4 -> 1L << random.nextInt(type.bits());
          default -> random.nextLong() >> random.nextInt(64);
        });
  }

  Value value(Type type, int depth) {
    if (depth == 0) {
      return random.nextInt(3) == 0 ? constant(type) : variable(type);
    }
    return switch (random.nextInt(12)) {
      case 0, 1, 2, 3, 4 -> binary(type, depth - 1);
      case 5, 6 -> unary(type, depth - 1);
      case 7 -> type.isFloat() ? value(type, 0) : comparison(type, depth - 1);
      case 8, 9 -> load(type);
      case 10 -> choice(value(Type.W, depth - 1), type, value(type, 0), value(type, 0));
      default -> value(type, 0);
    };
  }

  private Value variable(Type type) {
    var fitting = new ArrayList<>(variables);
    fitting.addAll(counters);
    fitting.removeIf(temp -> !type.accepts(temp.type()));
    return fitting.isEmpty() ? constant(type) : pick(fitting);
  }

  private Value binary(Type type, int depth) {
    Binary op = pick(Arrays.stream(Binary.values()).filter(each -> each.appliesTo(type)).toList());
    Value left = value(type, depth);
    Value right = value(op.rightType(type), random.nextInt(depth + 1));
    boolean safe =
        right instanceof Value.Const(long bits)
            && op.isDefined(type, -1L << (type.bits() - 1), bits);
    if (op.isDivision() && !type.isFloat() && !safe) {
      // Neither 0 nor -1.
      right = out.binary(Binary.OR, type, out.binary(Binary.AND, type, right, of(-2)), of(2));
    }
    return out.binary(op, type, left, right);
  }

  private Value unary(Type type, int depth) {
    Unary op =
        pick(
            Arrays.stream(Unary.values())
                .filter(each -> each.operandType(type) instanceof Type from && types.contains(from))
                .toList());
    Type from = op.operandType(type);
    Value operand = value(from, depth);
    if (from.isFloat() && op == Unary.CAST) {
      operand = withoutNan(from, operand);
    } else if (from.isFloat() && !type.isFloat()) {
      boolean signed = op == Unary.STOSI || op == Unary.DTOSI;
      double limit = Math.scalb(1.0, type.bits() - (signed ? 1 : 0));
      Value above = out.compare(Relation.GE, from, operand, real(from, signed ? -limit : 0));
      Value below = out.compare(Relation.LT, from, operand, real(from, limit));
      operand =
          choice(out.binary(Binary.AND, Type.W, above, below), from, operand, real(from, 2.5));
    }
    return out.unary(op, type, operand);
  }

  private static Value real(Type type, double value) {
    return type == Type.S ? Value.ofSingle((float) value) : Value.ofDouble(value);
  }

  Value withoutNan(Type type, Value value) {
    return type.isFloat()
        ? choice(out.compare(Relation.O, type, value, value), type, value, real(type, 7))
        : value;
  }

  Value comparison(Type result, int depth) {
    Type type = pick(types);
    Relation relation =
        pick(Arrays.stream(Relation.values()).filter(each -> each.appliesTo(type)).toList());
    Value left = value(type, depth);
    Temp truth = out.temp(result, "");
    out.add(new Instruction.Compare(truth, relation, type, left, value(type, 0)));
    return truth;
  }

  private Value choice(Value condition, Type type, Value ifTrue, Value ifFalse) {
    // QBE refuses a phi that reads a temporary with several assignments.
    var inputs =
        Stream.of(ifTrue, ifFalse)
            .map(value -> value instanceof Temp ? out.unary(Unary.COPY, type, value) : value)
            .toList();
    Label before = out.current();
    Label other = out.label("other");
    Label join = out.label("join");
    out.branch(condition, join, other);
    out.place(other);
    out.place(join);
    Temp result = out.temp(type, "");
    out.phi(result, List.of(before, other), inputs);
    return result;
  }

  Scalar scalar(Type type) {
    return type.isFloat() || random.nextBoolean()
        ? Scalar.of(type)
        : pick(List.of(Scalar.B, Scalar.H, Scalar.W));
  }

  private Value load(Type type) {
    Scalar scalar = scalar(type);
    return out.load(type, scalar, random.nextBoolean(), address(scalar));
  }

  /** An aligned address inside a slot or inside the shared memory. */
  Value address(Scalar scalar) {
    int size = (int) scalar.size();
    if (!slots.isEmpty() && random.nextBoolean()) {
      return out.binary(Binary.ADD, pointer, pick(slots), of(size == 8 ? 8 : 4 * (size / 4)));
    }
    Value index =
        !counters.isEmpty() && random.nextBoolean()
            ? pick(counters)
            : out.binary(Binary.AND, Type.W, value(Type.W, 0), of(15));
    if (pointer == Type.L) {
      index = out.unary(Unary.extension(4, random.nextBoolean()), pointer, index);
    }
    Value offset = out.binary(Binary.MUL, pointer, index, of(size));
    return out.binary(Binary.ADD, pointer, Value.global("memory"), offset);
  }
}
