package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Initializer;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Structure;
import dev.opwright.c.tree.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conversions that C makes without being asked, and casts. */
final class Conversions {
  private final Context context;

  Conversions(Context context) {
    this.context = context;
  }

  /** The value of a term: an object is read, and an array or a function gives its address. */
  Term value(Term term) {
    CType type = term.type();
    if (type.isArray() && root(term) instanceof Term.Name name && name.symbol().register) {
      return context.expressions.address(term.at(), term);
    }
    if (type.isArray() || type.isFunction()) {
      return address(term.at(), term, type.isArray() ? type.target() : type);
    }
    if (!term.isLvalue() && !(term instanceof Term.Member) || type.isError()) {
      return term;
    }
    if (type.isVoid()) {
      return new Term.Convert(CType.VOID, term.at(), address(term.at(), term, type));
    }
    if (!type.isComplete()) {
      return incomplete(term.at(), type);
    }
    if (term instanceof Term.Name name) {
      if (context.constants.get(name.symbol()) instanceof Term constant) {
        return Folding.convert(type.unqualified(), term.at(), constant);
      }
      if (context.unevaluated == 0) {
        context.usage.read(name);
      }
    }
    context.operators.checkBounds(term);
    return type.is(CType.ATOMIC)
        ? Atomics.load(term, context)
        : new Term.Load(type.unqualified(), term.at(), term);
  }

  Term incomplete(Token at, CType type) {
    return context.error(CCode.BAD_TYPE, at, type.quoted() + " is incomplete here");
  }

  Term address(Token at, Term object, CType target) {
    if (root(object) instanceof Term.Name name) {
      name.symbol().addressTaken = true;
      context.usage.written(name.symbol());
    } else if (root(object) instanceof Term.Literal literal) {
      literal.object().addressTaken = true;
    }
    return Folding.addressOf(context.types.pointerTo(target), at, object);
  }

  /** The whole object of which a term names a member. */
  static Term root(Term object) {
    Term root = object;
    while (root instanceof Term.Member member) {
      root = member.base();
    }
    return root;
  }

  /** Takes a value, and a type to which it can be converted. */
  Term convert(Term term, CType type) {
    if (term.type().isError() || type.isError()) {
      return new Term.Mistake(term.at());
    }
    return term.type().shape() == type.shape()
        ? term
        : Folding.convert(type.unqualified(), term.at(), term);
  }

  /** The bit-field that a term names, or whose value it gives. */
  static Structure.@Nullable Bits bitField(Term term) {
    Term inner =
        term instanceof Term.Load load
            ? load.object()
            : term instanceof Term.Assign assign
                ? assign.target()
                : term instanceof Term.Modify modify
                    ? modify.target()
                    : term instanceof Term.Sequence sequence ? sequence.then() : null;
    return inner != null
        ? bitField(inner)
        : term instanceof Term.Member member ? member.field().bits() : null;
  }

  CType promotedType(Term term) {
    if (term.type().isInteger()
        && bitField(term) instanceof Structure.Bits bits
        && bits.width() <= context.model.intBits()) {
      return context.types.ofWidth(
          context.model.intBits(),
          bits.width() < context.model.intBits() || term.type().isSigned());
    }
    return context.types.promoted(term.type().unqualified());
  }

  Term promote(Term term) {
    return term.type().isInteger() ? convert(term, promotedType(term)) : term;
  }

  Term promoteArgument(Term term) {
    if (term.type().isVoid()) {
      return noValue(term);
    }
    return term.type().isFloating()
        ? convert(term, context.types.promotedArgument(term.type()))
        : promote(term);
  }

  private Term noValue(Term term) {
    return context.error(CCode.MISMATCH, term.at(), "this has type `void`, and so has no value");
  }

  /** A value that is compared with zero. */
  Term test(Term term) {
    if (!term.type().isScalar() && !term.type().isError()) {
      return term.type().isVoid()
          ? noValue(term)
          : context.error(
              CCode.MISMATCH,
              term.at(),
              "a condition is a number or a pointer, not " + term.type().quoted());
    }
    if (term instanceof Term.AddressOf(_, Token at, Term.Name name)
        && !name.symbol().isWeak()
        && !at.isFromMacro()) {
      context.reporter.warn(
          Warning.ADDRESS, at, "the address of `" + name.symbol().name + "` is never null");
    }
    return term;
  }

  static boolean isNull(Term term) {
    CType type = term.type();
    return type.shape() instanceof Shape.Pointer pointer && pointer.isNullptr()
        || term instanceof Term.Whole whole
            && whole.value() == 0
            && (type.isInteger() || type.target().isVoid() && type.target().qualifiers() == 0);
  }

  /** Converts a value as an assignment does; {@code what} names the place that takes it. */
  Term assigned(Term term, CType type, String what) {
    CType from = term.type();
    if (from.isError() || type.isError()) {
      return new Term.Mistake(term.at());
    }
    if (type.isArithmetic() && from.isArithmetic()) {
      Term result = convert(term, type);
      checkFit(term, type.isInteger() && !type.isBool() ? type.bits() : 64, result);
      return result;
    }
    if (type.isStructure() && type.shape() == from.shape()) {
      return term;
    }
    if (type.isPointer() && isNull(term) || type.isBool() && from.isPointer()) {
      return convert(term, type);
    }
    Warning warning = Warning.INT_CONVERSION;
    if (type.isPointer() && from.isPointer()) {
      warning = pointerMismatch(type.target(), from.target());
    } else if (!(type.isPointer() && from.isInteger() || type.isInteger() && from.isPointer())) {
      return from.isVoid()
          ? noValue(term)
          : context.error(CCode.MISMATCH, term.at(), mismatch(what, type, from));
    }
    if (warning != null) {
      context.reporter.warn(warning, term.at(), mismatch(what, type, from));
    }
    return convert(term, type);
  }

  private static String mismatch(String what, CType type, CType given) {
    return what + " has type " + type.unqualified().quoted() + ", but is given " + given.quoted();
  }

  /** Warns of a constant that fits in so many bits neither with a sign nor without. */
  void checkFit(Term term, int bits, Term result) {
    if (term instanceof Term.Whole whole
        && bits < 64
        && context.unevaluated == 0
        && result instanceof Term.Whole) {
      boolean negative = whole.value() < 0 && term.type().isSigned();
      // `~MASK` is unsigned if the mask is, and is meant to be cut.
      long signed = whole.value() << (64 - term.type().bits()) >> (64 - term.type().bits());
      if (whole.value() >> bits != 0 && (negative ? whole.value() : signed) >> bits != -1) {
        context.reporter.warn(
            Warning.OVERFLOW, term.at(), Folding.big(whole) + " does not fit in " + bits + " bits");
      }
    }
  }

  private @Nullable Warning pointerMismatch(CType to, CType from) {
    if (!to.isVoid() && !from.isVoid() && !context.compatibility.sameUnqualified(to, from)) {
      boolean signOnly =
          to.isInteger() && from.isInteger() && to.integral().rank() == from.integral().rank();
      return signOnly ? Warning.POINTER_SIGN : Warning.INCOMPATIBLE_POINTER_TYPES;
    }
    return (from.qualifiers() & ~to.qualifiers() & (CType.CONST | CType.VOLATILE | CType.ATOMIC))
            == 0
        ? null
        : Warning.DISCARDED_QUALIFIERS;
  }

  Term cast(Token at, CType written, Term term) {
    CType type = written.unqualified();
    CType from = term.type();
    if (type.isError() || from.isError()) {
      return new Term.Mistake(at);
    }
    if (type.isStructure() && type.shape() == from.shape()) {
      return term;
    }
    if (type.shape() instanceof Structure union && union.isUnion()) {
      for (Structure.Field field : union.fields()) {
        if (field.bits() == null && context.compatibility.sameUnqualified(field.type(), from)) {
          var contents =
              new Initializer(
                  type.size(), List.of(new Initializer.Part(0, from.size(), null, term)), false);
          return value(new Term.Literal(type, at, context.temporary(at, type).symbol(), contents));
        }
      }
    }
    if (!type.isVoid()
        && (!type.isScalar()
            || !from.isScalar()
            || type.isPointer() && from.isFloating()
            || type.isFloating() && from.isPointer())) {
      return context.error(
          CCode.MISMATCH, at, "cannot cast " + from.quoted() + " to " + type.quoted());
    }
    if (from.isPointer()
        && type.isInteger()
        && !type.isBool()
        && type.size() < from.size()
        && !term.isConstant()) {
      context.reporter.warn(
          Warning.POINTER_TO_INT_CAST, at, type.quoted() + " is too narrow for a pointer");
    }
    return Folding.convert(type, at, term);
  }
}
