package dev.opwright.c.check;

import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Initializer;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the initialisers of static objects. Beyond what {@link Folding} has done, it knows
 * addresses and, as gcc does, the values of {@code const} variables.
 */
final class StaticValues {
  private StaticValues() {}

  /** A number, an address or a string; or null if the term is not constant. */
  static @Nullable Term of(Term term) {
    if (term.isConstant() || term.type().isError()) {
      return term;
    }
    CType type = term.type();
    Token at = term.at();
    Term value =
        switch (term) {
          case Term.Text _, Term.Address _ -> term;
          case Term.AddressOf address -> address(type, address.object());
          case Term.Load load -> load(load.object());
          case Term.Convert convert ->
              of(convert.operand()) instanceof Term operand ? convert(type, at, operand) : null;
          case Term.Negate negate ->
              of(negate.operand()) instanceof Term operand
                  ? Folding.negate(type, at, operand)
                  : null;
          case Term.Arithmetic sum ->
              of(sum.left()) instanceof Term left && of(sum.right()) instanceof Term right
                  ? arithmetic(sum, left, right)
                  : null;
          case Term.Compare compare ->
              of(compare.left()) instanceof Term left && of(compare.right()) instanceof Term right
                  ? compare(compare, left, right)
                  : null;
          case Term.Logical logical ->
              truth(logical.left()) instanceof Boolean left
                      && (left == logical.isAnd() ? truth(logical.right()) : left)
                          instanceof Boolean result
                  ? Folding.whole(type, at, result ? 1 : 0)
                  : null;
          case Term.Choice choice ->
              truth(choice.test()) instanceof Boolean test
                  ? of(test ? choice.yes() : choice.no())
                  : null;
          default -> null;
        };
    return value != null
            && (value.isConstant() || value instanceof Term.Address || value instanceof Term.Text)
        ? value
        : null;
  }

  private static @Nullable Boolean truth(Term term) {
    Term value = of(term);
    if (value instanceof Term.Address address) {
      return address.base() instanceof Term.Name name && name.symbol().isWeak() ? null : true;
    }
    return value != null && value.isConstant() ? Folding.truth(value) : null;
  }

  private static @Nullable Term address(CType type, Term object) {
    return switch (object) {
      case Term.Text _ -> new Term.Address(type, object.at(), object, 0);
      case Term.Name name ->
          name.symbol().isStatic() ? new Term.Address(type, name.at(), name, 0) : null;
      case Term.Indirect indirect -> moved(type, of(indirect.pointer()), 0);
      case Term.Member member -> moved(type, address(type, member.base()), member.field().offset());
      default -> null;
    };
  }

  private static @Nullable Term moved(CType type, @Nullable Term pointer, long bytes) {
    if (pointer instanceof Term.Address address) {
      int spare = 64 - address.type().bits();
      return new Term.Address(
          type, address.at(), address.base(), (address.offset() + bytes) << spare >> spare);
    }
    return pointer instanceof Term.Whole whole
        ? Folding.whole(type, whole.at(), whole.value() + bytes)
        : null;
  }

  private static @Nullable Term load(Term object) {
    CType type = object.type();
    if (!type.isScalar() || type.is(CType.VOLATILE)) {
      return null;
    }
    if (object instanceof Term.Name name) {
      return contents(name.symbol()) instanceof Initializer contents && contents.parts().size() == 1
          ? contents.parts().getFirst().value()
          : null;
    }
    CType wide = CType.of(new Shape.Pointer(type, 8, 8, false));
    if (address(wide, object) instanceof Term.Address(_, _, Term.Text text, long offset)
        && type.size() == text.type().target().size()
        && offset >= 0
        && offset < text.type().size()
        && type.isInteger()) {
      int index = (int) (offset / type.size());
      return Folding.whole(
          type, object.at(), index < text.units().length ? text.units()[index] : 0);
    }
    return null;
  }

  /** The contents of a variable that never change, if they are known. */
  static @Nullable Initializer contents(Symbol variable) {
    return variable.type.is(CType.CONST) && !variable.type.is(CType.VOLATILE) && !variable.isWeak()
        ? variable.initializer
        : null;
  }

  private static @Nullable Term convert(CType type, Token at, Term operand) {
    if (!(operand instanceof Term.Address)) {
      return Folding.convert(type, at, operand);
    }
    if (type.isBool()) {
      return truth(operand) == null ? null : Folding.whole(type, at, 1);
    }
    return type.isScalar() && !type.isFloating() && type.size() == operand.type().size()
        ? moved(type, operand, 0)
        : null;
  }

  private static @Nullable Term arithmetic(Term.Arithmetic term, Term left, Term right) {
    Kind operator = term.operator();
    if (left instanceof Term.Address
        && right instanceof Term.Whole bytes
        && (operator == Kind.PLUS || operator == Kind.MINUS)) {
      return moved(term.type(), left, operator == Kind.PLUS ? bytes.value() : -bytes.value());
    }
    if (left instanceof Term.Whole bytes
        && right instanceof Term.Address
        && operator == Kind.PLUS) {
      return moved(term.type(), right, bytes.value());
    }
    if (operator == Kind.MINUS && distance(left, right) instanceof Long bytes) {
      return Folding.whole(term.type(), term.at(), bytes);
    }
    return Folding.arithmetic(term.type(), term.at(), operator, left, right);
  }

  private static @Nullable Long distance(Term left, Term right) {
    return left instanceof Term.Address(_, _, Term.Name a, long from)
            && right instanceof Term.Address(_, _, Term.Name b, long to)
            && a.symbol() == b.symbol()
        ? from - to
        : null;
  }

  private static Term compare(Term.Compare term, Term left, Term right) {
    CType type = term.type();
    Long distance = distance(left, right);
    if (left instanceof Term.Address
        && truth(left) != null
        && right instanceof Term.Whole whole
        && whole.value() == 0) {
      distance = 1L;
    }
    return distance == null
        ? Folding.compare(type, term.at(), term.operator(), left, right)
        : Folding.compare(
            type,
            term.at(),
            term.operator(),
            Folding.whole(type, term.at(), Long.signum(distance)),
            Folding.whole(type, term.at(), 0));
  }
}
