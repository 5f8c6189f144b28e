package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Enumeration;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Structure;
import dev.opwright.c.tree.Term;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Types the operators. Unless a method says otherwise, it takes values, not objects. */
final class Operators {
  private final Context context;
  private final BasicTypes types;
  private final Conversions conversions;
  private final Precisions precisions;

  Operators(Context context) {
    this.context = context;
    this.types = context.types;
    this.conversions = context.conversions;
    this.precisions = new Precisions(context);
  }

  /** {@code +}, {@code -}, {@code ~} or {@code !}. */
  Term unary(Token at, Term operand) {
    CType type = operand.type();
    if (at.is(Kind.NOT)) {
      Term test = conversions.test(operand);
      return test.type().isError()
          ? test
          : Folding.compare(
              types.integer,
              at,
              Kind.EQUAL,
              test,
              conversions.convert(context.integer(at, 0), type));
    }
    if (!(at.is(Kind.TILDE) ? type.isInteger() : type.isArithmetic())) {
      return type.isError()
          ? operand
          : context.error(CCode.MISMATCH, at, at.quoted() + " does not take " + type.quoted());
    }
    Term promoted = conversions.promote(operand);
    Term result =
        switch (at.kind()) {
          case MINUS -> Folding.negate(promoted.type(), at, promoted);
          case TILDE ->
              Folding.arithmetic(
                  promoted.type(),
                  at,
                  Kind.CARET,
                  promoted,
                  Folding.whole(promoted.type(), at, -1));
          default -> promoted;
        };
    return precisions.wrap(result, precision(Kind.PLUS, operand, operand));
  }

  /** Any binary operator that evaluates both operands. */
  Term binary(Token at, Kind operator, Term left, Term right) {
    CType a = left.type();
    CType b = right.type();
    if (a.isError() || b.isError()) {
      return new Term.Mistake(at);
    }
    if (operator.isComparison() && (a.isPointer() || b.isPointer())) {
      return comparePointers(at, operator, left, right);
    }
    boolean additive = operator == Kind.PLUS || operator == Kind.MINUS;
    if (additive && a.isPointer() && b.isInteger()) {
      return offset(at, operator, left, right);
    }
    if (operator == Kind.PLUS && a.isInteger() && b.isPointer()) {
      return offset(at, operator, right, left);
    }
    if (operator == Kind.MINUS
        && a.isPointer()
        && b.isPointer()
        && context.compatibility.sameUnqualified(a.target(), b.target())) {
      return difference(at, left, right);
    }
    CType type = workingType(operator, left, right);
    if (type == null) {
      return unfit(at, left, right);
    }
    int bits = precision(operator, left, right);
    Term first = precisions.wrap(conversions.convert(left, type), bits);
    Term second = secondOperand(at, operator, type, bits, right);
    if (operator.isComparison()) {
      checkSigns(at, operator, left, right, type);
      return Folding.compare(types.integer, at, operator, first, second);
    }
    Term result = Folding.arithmetic(type, at, operator, first, second);
    checkOverflow(at, operator, first, second, result);
    return precisions.wrap(result, bits);
  }

  /** A copy of a promoted value, which is as narrow as the value was. */
  Term likeOriginal(Term copy, Term original) {
    return precisions.isNarrow(original) ? precisions.wrap(copy, precisions.of(original)) : copy;
  }

  /** The bits to which an operator's work is cut, if that is fewer than its type has. */
  private int precision(Kind operator, Term left, Term right) {
    Term other = isShift(operator) ? left : right;
    return left.type().isInteger()
            && other.type().isInteger()
            && (precisions.isNarrow(left) || precisions.isNarrow(other))
        ? Math.max(precisions.of(left), precisions.of(other))
        : Integer.MAX_VALUE;
  }

  private Term unfit(Token at, Term left, Term right) {
    return context.error(
        CCode.MISMATCH,
        at,
        at.quoted() + " does not take " + left.type().quoted() + " and " + right.type().quoted());
  }

  private static boolean isShift(Kind operator) {
    return operator == Kind.SHIFT_LEFT || operator == Kind.SHIFT_RIGHT;
  }

  /** The type in which an operator works on two numbers; null if it does not take them. */
  private @Nullable CType workingType(Kind operator, Term left, Term right) {
    boolean anyNumber =
        operator.isComparison()
            || operator == Kind.PLUS
            || operator == Kind.MINUS
            || operator == Kind.STAR
            || operator == Kind.SLASH;
    if (!(anyNumber
        ? left.type().isArithmetic() && right.type().isArithmetic()
        : left.type().isInteger() && right.type().isInteger())) {
      return null;
    }
    CType first = conversions.promotedType(left);
    CType second = conversions.promotedType(right);
    if (isShift(operator)) {
      return first;
    } else if (precision(operator, left, right) < Integer.MAX_VALUE
        && precisions.of(left) != precisions.of(right)) {
      return precisions.of(left) > precisions.of(right) ? first : second;
    }
    return types.common(first, second);
  }

  private Term secondOperand(Token at, Kind operator, CType type, int bits, Term right) {
    if (right instanceof Term.Whole(_, _, long value)
        && context.unevaluated == 0
        && type.isInteger()) {
      if (isShift(operator) && (value < 0 || value >= type.bits())) {
        context.reporter.warn(
            Warning.SHIFT_COUNT_OVERFLOW,
            at,
            "this shifts " + type.quoted() + ", which has " + type.bits() + " bits, by " + value);
      } else if (value == 0 && (operator == Kind.SLASH || operator == Kind.PERCENT)) {
        context.reporter.warn(Warning.DIV_BY_ZERO, at, "division by zero");
      }
    }
    return isShift(operator)
        ? conversions.convert(right, types.integer)
        : precisions.wrap(conversions.convert(right, type), bits);
  }

  private void checkOverflow(Token at, Kind operator, Term left, Term right, Term result) {
    if (left instanceof Term.Whole a
        && right instanceof Term.Whole b
        && result instanceof Term.Whole c
        && result.type().isSigned()
        && context.unevaluated == 0) {
      BigInteger exact =
          switch (operator) {
            case PLUS -> Folding.big(a).add(Folding.big(b));
            case MINUS -> Folding.big(a).subtract(Folding.big(b));
            case STAR -> Folding.big(a).multiply(Folding.big(b));
            default -> Folding.big(c);
          };
      if (!exact.equals(Folding.big(c))) {
        context.reporter.warn(
            Warning.OVERFLOW, at, exact + " does not fit in " + result.type().quoted());
      }
    }
  }

  private void checkSigns(Token at, Kind operator, Term left, Term right, CType type) {
    if (!type.isInteger() || type.isSigned() || left.isConstant() && right.isConstant()) {
      return;
    }
    if (mayBeNegative(left) || mayBeNegative(right)) {
      context.reporter.warn(
          Warning.SIGN_COMPARE,
          at,
          left.type().quoted()
              + " is compared with "
              + right.type().quoted()
              + ", so a negative number counts as huge");
    } else if ((operator == Kind.LESS || operator == Kind.GREATER_EQUAL)
        && right instanceof Term.Whole zero
        && zero.value() == 0
        && !at.isFromMacro()
        && !(left.type().shape() instanceof Enumeration)) {
      context.reporter.warn(Warning.TYPE_LIMITS, at, left.type().quoted() + " is never negative");
    }
  }

  private static boolean mayBeNegative(Term term) {
    return term.type().isSigned()
        && switch (term) {
          case Term.Whole whole -> whole.value() < 0;
          case Term.Compare _, Term.Logical _ -> false;
          case Term.Convert convert ->
              convert.operand().type().size() >= term.type().size()
                  || !convert.operand().type().isInteger()
                  || mayBeNegative(convert.operand());
          case Term.Choice choice -> mayBeNegative(choice.yes()) || mayBeNegative(choice.no());
          case Term.Arithmetic(_, _, Kind operator, Term left, Term right) ->
              operator == Kind.AMPERSAND
                  ? mayBeNegative(left) && mayBeNegative(right)
                  : operator == Kind.MINUS
                      || mayBeNegative(left)
                      || !isShift(operator) && mayBeNegative(right);
          default -> true;
        };
  }

  /** The size of a complete type, which may have to be computed. */
  Term sizeOf(Token at, CType type) {
    if (!type.isVariableLength()) {
      return Folding.whole(types.size, at, type.size());
    }
    var array = (Shape.Array) type.shape();
    Term count =
        array.count() == null
            ? Folding.whole(types.size, at, array.length())
            : new Term.Load(types.size, at, new Term.Name(at, array.count()));
    return Folding.arithmetic(types.size, at, Kind.STAR, count, sizeOf(at, array.element()));
  }

  /** The size of what a pointer steps over. */
  private Term stride(Token at, CType pointer) {
    CType target = pointer.target();
    if (!target.isComplete() && !target.isVoid() && !target.isFunction()) {
      return conversions.incomplete(at, target);
    }
    return conversions.convert(sizeOf(at, target), types.difference);
  }

  private Term bytes(Token at, CType pointer, Term index) {
    Term stride = stride(at, pointer);
    Term count = conversions.convert(index, types.difference);
    if (stride.type().isError()) {
      return stride;
    }
    return stride instanceof Term.Whole one && one.value() == 1
        ? count
        : Folding.arithmetic(types.difference, at, Kind.STAR, count, stride);
  }

  private Term offset(Token at, Kind operator, Term pointer, Term index) {
    Term bytes = bytes(at, pointer.type(), index);
    return bytes.type().isError()
        ? bytes
        : Folding.arithmetic(pointer.type(), at, operator, pointer, bytes);
  }

  private Term difference(Token at, Term left, Term right) {
    CType type = types.difference;
    Term stride = stride(at, left.type());
    Term bytes =
        Folding.arithmetic(
            type,
            at,
            Kind.MINUS,
            conversions.convert(left, type),
            conversions.convert(right, type));
    if (stride instanceof Term.Whole(_, _, long size) && Long.bitCount(size) <= 1) {
      return size <= 1
          ? bytes
          : Folding.arithmetic(
              type,
              at,
              Kind.SHIFT_RIGHT,
              bytes,
              context.integer(at, Long.numberOfTrailingZeros(size)));
    }
    return stride.type().isError()
        ? stride
        : Folding.arithmetic(type, at, Kind.SLASH, bytes, stride);
  }

  private Term comparePointers(Token at, Kind operator, Term left, Term right) {
    CType type = commonPointer(at, left, right);
    if (type == null) {
      return unfit(at, left, right);
    }
    if ((isString(left) || isString(right))
        && !Conversions.isNull(left)
        && !Conversions.isNull(right)
        && !at.isFromMacro()) {
      context.reporter.warn(
          Warning.ADDRESS, at, "this compares the address of a string, not its text", "use strcmp");
    }
    return Folding.compare(
        types.integer,
        at,
        operator,
        conversions.convert(left, type),
        conversions.convert(right, type));
  }

  private static boolean isString(Term term) {
    return term instanceof Term.AddressOf address && address.object() instanceof Term.Text;
  }

  /**
   * The type in which two values meet, of which at least one is a pointer; null if there is none.
   */
  private @Nullable CType commonPointer(Token at, Term left, Term right) {
    CType a = left.type();
    CType b = right.type();
    if (!a.isScalar() || !b.isScalar() || a.isFloating() || b.isFloating()) {
      return null;
    }
    if (a.isPointer() && Conversions.isNull(right) || b.isPointer() && Conversions.isNull(left)) {
      return a.isPointer() && Conversions.isNull(right) ? a : b;
    }
    if (!a.isPointer() || !b.isPointer()) {
      context.reporter.warn(
          Warning.INT_CONVERSION, at, at.quoted() + " mixes " + a.quoted() + " with " + b.quoted());
      return a.isPointer() ? a : b;
    }
    CType target = CType.VOID;
    if (context.compatibility.sameUnqualified(a.target(), b.target())) {
      target = context.compatibility.composite(a.target(), b.target());
    } else if (!a.target().isVoid() && !b.target().isVoid()) {
      context.reporter.warn(
          Warning.INCOMPATIBLE_POINTER_TYPES,
          at,
          at.quoted() + " mixes " + a.quoted() + " with " + b.quoted());
    }
    return types.pointerTo(target.with(a.target().qualifiers() | b.target().qualifiers()));
  }

  Term choice(Token at, Term test, Term yes, Term no) {
    CType a = yes.type();
    CType b = no.type();
    if (test.type().isError() || a.isError() || b.isError()) {
      return new Term.Mistake(at);
    }
    CType type;
    if (a.isVoid() || b.isVoid()) {
      type = CType.VOID;
    } else if (a.isPointer() || b.isPointer()) {
      type = commonPointer(at, yes, no);
    } else {
      type = a.isStructure() && a.shape() == b.shape() ? a : workingType(Kind.PLUS, yes, no);
    }
    if (type == null) {
      return context.error(
          CCode.MISMATCH, at, "the branches have the types " + a.quoted() + " and " + b.quoted());
    }
    return precisions.wrap(
        test.isConstant()
            ? conversions.convert(Folding.truth(test) ? yes : no, type)
            : new Term.Choice(
                type, at, test, conversions.convert(yes, type), conversions.convert(no, type)),
        precision(Kind.PLUS, yes, no));
  }

  Term indirect(Token at, Term pointer) {
    if (!pointer.type().isPointer()) {
      return pointer.type().isError()
          ? pointer
          : context.error(
              CCode.MISMATCH, at, at.quoted() + " needs a pointer, not " + pointer.type().quoted());
    }
    // `(*f)(x)` is a call by name.
    return pointer instanceof Term.AddressOf address && address.object().type().isFunction()
        ? address.object()
        : new Term.Indirect(pointer.type().target(), at, pointer);
  }

  Term index(Token at, Term left, Term right) {
    if (left.type().isError() || right.type().isError()) {
      return new Term.Mistake(at);
    }
    Term pointer = right.type().isPointer() ? right : left;
    Term index = pointer == left ? right : left;
    if (!pointer.type().isPointer() || pointer.type().target().isFunction()) {
      return context.error(
          CCode.MISMATCH,
          at,
          pointer.type().quoted() + " is no array, and no pointer to an object");
    }
    if (!index.type().isInteger()) {
      return context.error(
          CCode.MISMATCH, index.at(), "an index is an integer, not " + index.type().quoted());
    }
    if (index.type().shape() == types.character.shape() && !index.isConstant()) {
      context.reporter.warn(
          Warning.CHAR_SUBSCRIPTS, at, "an index of type `char` is negative on some machines");
    }
    return indirect(at, offset(at, Kind.PLUS, pointer, index));
  }

  /** Warns of an access at a constant index outside a named array. */
  void checkBounds(Term object) {
    if (object
            instanceof
            Term.Indirect(
                CType type,
                Token at,
                Term.Arithmetic(
                    _,
                    _,
                    Kind operator,
                    Term.AddressOf(_, _, Term.Name array),
                    Term.Whole(_, _, long bytes)))
        && operator == Kind.PLUS
        && array.type().shape() instanceof Shape.Array shape
        && shape.length() > 0
        && type.size() > 0
        && (bytes < 0 && array.type().size() <= Short.MAX_VALUE || bytes >= array.type().size())
        && context.unevaluated == 0
        && !at.isFromMacro()) {
      context.reporter.warn(
          Warning.ARRAY_BOUNDS,
          at,
          "the index "
              + bytes / type.size()
              + " is outside `"
              + array.symbol().name
              + "`, which has "
              + shape.length()
              + " elements");
    }
  }

  /** Whether an object may be changed; if not, that has been reported. */
  boolean isAssignable(Token at, Term target) {
    CType type = target.type();
    String problem = null;
    if (type.isError()) {
      return false;
    } else if (!target.isLvalue()) {
      problem = at.quoted() + " needs a variable or another object to change";
    } else if (type.isArray()) {
      problem = "an array cannot be assigned as a whole";
    } else if (!type.isComplete()) {
      problem = type.quoted() + " is incomplete here";
    } else if (type.isReadOnly()) {
      problem =
          (target instanceof Term.Name name ? name.at().quoted() : "this object")
              + " is read-only: "
              + (type.is(CType.CONST) ? "it has type " + type.quoted() : "a member is `const`");
    }
    if (problem != null) {
      context.reporter.error(CCode.NOT_ASSIGNABLE, at, problem);
    }
    checkBounds(target);
    return problem == null;
  }

  /** Takes an object and a value. */
  Term assign(Token at, Term target, Term value) {
    if (!isAssignable(at, target)) {
      return new Term.Mistake(at);
    }
    if (target instanceof Term.Name name) {
      context.usage.written(name.symbol());
    }
    Term converted =
        conversions.assigned(
            value,
            target.type(),
            target instanceof Term.Name name ? name.at().quoted() : "the left side");
    if (Conversions.bitField(target) instanceof Structure.Bits bits) {
      conversions.checkFit(converted, bits.width(), converted);
    }
    return target.type().is(CType.ATOMIC)
        ? Atomics.assign(at, target, converted, context)
        : new Term.Assign(target.type().unqualified(), at, target, converted);
  }

  /** Takes an object and a value. */
  Term modify(Token at, Kind operator, Term target, Term operand, boolean givesOld) {
    if (!isAssignable(at, target) || operand.type().isError()) {
      return new Term.Mistake(at);
    }
    CType type = target.type().unqualified();
    if (target instanceof Term.Name name && context.unevaluated == 0) {
      context.usage.read(name);
    }
    boolean steps =
        type.isPointer()
            && operand.type().isInteger()
            && (operator == Kind.PLUS || operator == Kind.MINUS);
    CType working = steps ? type : workingType(operator, target, operand);
    if (working == null) {
      return at.kind().compounded() != null
          ? unfit(at, target, operand)
          : context.error(CCode.MISMATCH, at, at.quoted() + " does not take " + type.quoted());
    }
    if (target.type().is(CType.ATOMIC)) {
      return Atomics.modify(
          at,
          operator,
          target,
          conversions.promote(operand),
          precisions.isNarrow(operand) ? precisions.of(operand) : 0,
          givesOld,
          context);
    }
    int bits = precision(operator, target, operand);
    return new Term.Modify(
        type,
        at,
        operator,
        target,
        steps ? bytes(at, type, operand) : secondOperand(at, operator, working, bits, operand),
        working,
        bits,
        givesOld);
  }
}
