package dev.opwright.c.lower;

import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Initializer;
import dev.opwright.c.tree.Term;
import dev.opwright.il.AbiType;
import dev.opwright.il.Binary;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Instruction.Argument;
import dev.opwright.il.Relation;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Arithmetic, comparisons and conversions of values. 128-bit floats go to libgcc's routines. */
final class Numbers {
  private final Emitter emit;
  private final FunctionBuilder out;
  private final Representation shapes;
  private final Accesses accesses;
  private final Lowering unit;

  Numbers(Emitter emit, Accesses accesses, Lowering unit) {
    this.emit = emit;
    this.out = emit.out;
    this.shapes = emit.shapes;
    this.accesses = accesses;
    this.unit = unit;
  }

  Value constant(Term.Fraction number) {
    CType type = number.type();
    if (Representation.isQuad(type)) {
      return Value.global(
          unit.constant(
              new Initializer(16, List.of(new Initializer.Part(0, 16, null, number)), false),
              shapes.model.alignmentOf(16)));
    }
    return Value.of(shapes.carrier(type).normalize(number.value().encode(type.bits()).longValue()));
  }

  private AbiType passed(CType type) {
    return Objects.requireNonNull(shapes.passed(type));
  }

  private Value routine(String name, AbiType result, AbiType parameter, Value... operands) {
    return out.call(
        result,
        Value.global(name),
        Arrays.stream(operands).map(it -> new Argument(parameter, it)).toList());
  }

  /** Whether the low bits of an operator's result depend only on the low bits of its operands. */
  static boolean isModular(Kind operator) {
    return operator != Kind.SLASH && operator != Kind.PERCENT && operator != Kind.SHIFT_RIGHT;
  }

  /** The result of a narrow integer type is not yet extended. */
  Value binary(Kind operator, CType type, Value left, Value right) {
    boolean signed = type.isSigned() || type.isFloating();
    Binary op =
        switch (operator) {
          case PLUS -> Binary.ADD;
          case MINUS -> Binary.SUB;
          case STAR -> Binary.MUL;
          case SLASH -> signed ? Binary.DIV : Binary.UDIV;
          case PERCENT -> signed ? Binary.REM : Binary.UREM;
          case AMPERSAND -> Binary.AND;
          case BAR -> Binary.OR;
          case CARET -> Binary.XOR;
          case SHIFT_LEFT -> Binary.SHL;
          default -> signed ? Binary.SAR : Binary.SHR;
        };
    if (Representation.isQuad(type)) {
      return routine(
          "__" + op.name().toLowerCase(Locale.ROOT) + "tf3",
          passed(type),
          passed(type),
          left,
          right);
    }
    return out.binary(op, shapes.carrier(type), left, right);
  }

  Value compare(Kind operator, CType type, Value left, Value right) {
    boolean floating = type.isFloating() && !Representation.isQuad(type);
    boolean signed = type.isSigned() || type.isFloating();
    Relation relation =
        switch (operator) {
          case EQUAL -> Relation.EQ;
          case NOT_EQUAL -> Relation.NE;
          case LESS -> floating ? Relation.LT : signed ? Relation.SLT : Relation.ULT;
          case LESS_EQUAL -> floating ? Relation.LE : signed ? Relation.SLE : Relation.ULE;
          case GREATER -> floating ? Relation.GT : signed ? Relation.SGT : Relation.UGT;
          default -> floating ? Relation.GE : signed ? Relation.SGE : Relation.UGE;
        };
    if (Representation.isQuad(type)) {
      String name = "__" + relation.name().replace("S", "").toLowerCase(Locale.ROOT) + "tf2";
      return out.compare(
          relation, Type.W, routine(name, Type.W, passed(type), left, right), Value.of(0));
    }
    return out.compare(relation, shapes.carrier(type), exact(left, type), exact(right, type));
  }

  private Value exact(Value value, CType type) {
    return type.isPointer() ? emit.extend(value, type) : value;
  }

  /** 1 if a value is other than zero, and else 0. */
  Value truth(Value value, CType type) {
    return compare(
        Kind.NOT_EQUAL,
        type,
        value,
        Representation.isQuad(type)
            ? Value.global(
                unit.constant(new Initializer(16, List.of(), false), shapes.model.alignmentOf(16)))
            : Value.of(0));
  }

  /** Whether a conversion of integers keeps every value. */
  static boolean widens(CType from, CType to) {
    return !to.isBool()
        && (from.isSigned() == to.isSigned()
            ? from.size() <= to.size()
            : to.isSigned() && from.size() < to.size());
  }

  /** With {@code extend} false, only the low bits of an integer result count. */
  Value convert(Value value, CType from, CType to, boolean extend) {
    if (to.isBool()) {
      return from.isBool() ? value : truth(value, from);
    }
    if (from.isFloating() || to.isFloating()) {
      Value result =
          Representation.isQuad(from) || Representation.isQuad(to)
              ? convertQuad(value, from, to)
              : convertFloat(value, from, to);
      return extend ? emit.extend(result, to) : result;
    }
    Value number = to.size() > from.size() || to.isInteger() && extend ? exact(value, from) : value;
    if (to.size() == 8) {
      return from.size() == 8
          ? number
          : out.unary(
              from.isSigned() || from.isPointer() ? Unary.EXTSW : Unary.EXTUW, Type.L, number);
    }
    number = from.size() == 8 ? out.unary(Unary.COPY, Type.W, number) : number;
    return !extend || to.isPointer() || widens(from, to) ? number : emit.extend(number, to);
  }

  /** An integer narrower than a word is converted as a signed word. */
  private static boolean isUnsignedWord(CType type) {
    return !type.isSigned() && type.size() >= 4;
  }

  private Value convertFloat(Value value, CType from, CType to) {
    Type source = shapes.carrier(from);
    Type result = shapes.carrier(to);
    if (!from.isFloating()) {
      return out.unary(
          source == Type.L
              ? (isUnsignedWord(from) ? Unary.ULTOF : Unary.SLTOF)
              : isUnsignedWord(from) ? Unary.UWTOF : Unary.SWTOF,
          result,
          value);
    }
    if (!to.isFloating()) {
      return out.unary(
          source == Type.S
              ? (isUnsignedWord(to) ? Unary.STOUI : Unary.STOSI)
              : isUnsignedWord(to) ? Unary.DTOUI : Unary.DTOSI,
          result,
          value);
    }
    return source == result
        ? value
        : out.unary(result == Type.D ? Unary.EXTS : Unary.TRUNCD, result, value);
  }

  private Value convertQuad(Value value, CType from, CType to) {
    boolean up = Representation.isQuad(to);
    CType other = up ? from : to;
    if (Representation.isQuad(other)) {
      return value;
    }
    String mode = (other.size() == 8 ? "d" : "s") + (other.isFloating() ? "f" : "i");
    String name =
        other.isFloating()
            ? (up ? "__extend" + mode + "tf2" : "__trunctf" + mode + "2")
            : up
                ? "__float" + (isUnsignedWord(other) ? "un" : "") + mode + "tf"
                : "__fix" + (isUnsignedWord(other) ? "uns" : "") + "tf" + mode;
    return up
        ? routine(name, passed(to), shapes.carrier(from), value)
        : routine(name, shapes.carrier(to), passed(from), value);
  }

  Value negate(Value value, CType type) {
    if (!Representation.isQuad(type)) {
      return out.unary(Unary.NEG, shapes.carrier(type), value);
    }
    return withSign(value, type, emit.apply(Binary.XOR, Type.W, signBit(value, type), 1));
  }

  private Place.InMemory signByte(Value quad) {
    return Place.InMemory.at(quad, 1)
        .plus(shapes.model.order() == ByteOrder.BIG_ENDIAN ? 0 : 15, null);
  }

  /** A word that is 0 or 1. */
  Value signBit(Value value, CType type) {
    if (Representation.isQuad(type)) {
      return emit.apply(Binary.SHR, Type.W, emit.load(Type.W, Scalar.B, false, signByte(value)), 7);
    }
    Type word = type.size() == 8 ? Type.L : Type.W;
    return out.compare(Relation.SLT, word, out.unary(Unary.CAST, word, value), Value.of(0));
  }

  Value withSign(Value value, CType type, Value sign) {
    if (Representation.isQuad(type)) {
      Value copy = accesses.snapshot(value, type);
      Value rest =
          emit.apply(Binary.AND, Type.W, emit.load(Type.W, Scalar.B, false, signByte(copy)), 0x7f);
      emit.store(
          Scalar.B,
          out.binary(Binary.OR, Type.W, rest, emit.apply(Binary.SHL, Type.W, sign, 7)),
          signByte(copy));
      return copy;
    }
    Type word = type.size() == 8 ? Type.L : Type.W;
    Value rest =
        emit.apply(
            Binary.AND, word, out.unary(Unary.CAST, word, value), -1L >>> (65 - word.bits()));
    Value top =
        emit.apply(
            Binary.SHL,
            word,
            word == Type.L ? out.unary(Unary.EXTUW, word, sign) : sign,
            word.bits() - 1);
    return out.unary(Unary.CAST, shapes.carrier(type), out.binary(Binary.OR, word, rest, top));
  }
}
