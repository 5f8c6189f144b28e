package dev.opwright.c.tree;

import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A checked expression. One that names an object gives its value only under a {@link Load}. */
public sealed interface Term {
  CType type();

  Token at();

  /** Something whose mistake has been reported. */
  record Mistake(CType type, Token at) implements Term {
    public Mistake(Token at) {
      this(CType.ERROR, at);
    }
  }

  /** An integer or a pointer, extended to 64 bits as its type says. */
  record Whole(CType type, Token at, long value) implements Term {}

  record Fraction(CType type, Token at, Real value) implements Term {}

  /** A constant address, in the initialiser of something static. The base is a name or a string. */
  record Address(CType type, Token at, Term base, long offset) implements Term {}

  /** A string literal, as an array; its code units do not include the last zero. */
  @SuppressWarnings("ArrayRecordComponent")
  record Text(CType type, Token at, int[] units) implements Term {}

  record Name(CType type, Token at, Symbol symbol) implements Term {
    public Name(Token at, Symbol symbol) {
      this(symbol.type, at, symbol);
    }
  }

  record Indirect(CType type, Token at, Term pointer) implements Term {}

  record Member(CType type, Token at, Term base, Structure.Field field) implements Term {}

  /** A compound literal in a function. */
  record Literal(CType type, Token at, Symbol object, Initializer contents) implements Term {}

  record Load(CType type, Token at, Term object) implements Term {}

  record AddressOf(CType type, Token at, Term object) implements Term {}

  record Convert(CType type, Token at, Term operand) implements Term {}

  record Negate(CType type, Token at, Term operand) implements Term {}

  /**
   * Both operands have the result's type, but for the count of a shift, and the number of bytes
   * that is added to a pointer or taken from it.
   */
  record Arithmetic(CType type, Token at, Kind operator, Term left, Term right) implements Term {}

  /** Both operands have one type. */
  record Compare(CType type, Token at, Kind operator, Term left, Term right) implements Term {}

  record Logical(CType type, Token at, boolean isAnd, Term left, Term right) implements Term {}

  record Choice(CType type, Token at, Term test, Term yes, Term no) implements Term {}

  record Sequence(CType type, Token at, Term first, Term then) implements Term {}

  record Assign(CType type, Token at, Term target, Term value) implements Term {}

  /**
   * A compound assignment, an increment or a decrement.
   *
   * @param working the type in which the operator is applied
   * @param bits its work is cut to so many, if that is fewer than the type has
   */
  record Modify(
      CType type,
      Token at,
      Kind operator,
      Term target,
      Term operand,
      CType working,
      int bits,
      boolean givesOld)
      implements Term {}

  /** The callee is a pointer, and the arguments have the types in which they are passed. */
  record Call(CType type, Token at, Term callee, List<Term> arguments) implements Term {
    public Shape.Signature signature() {
      return (Shape.Signature) callee.type().target().shape();
    }

    /** The function, if it is called by its name. */
    public @Nullable Symbol function() {
      return callee instanceof AddressOf address && address.object() instanceof Name name
          ? name.symbol()
          : null;
    }
  }

  /** A statement expression: its body, its value, and the end of its scope. */
  record Braced(CType type, Token at, Action body, Term value, Action exit) implements Term {}

  /** A built-in function that no other term can express. */
  record Special(CType type, Token at, Operation operation, List<Term> operands) implements Term {}

  enum Operation {
    /** These two take the address of the list. */
    VA_START,
    VA_ARG,
    ALLOCA,
    TRAP,
    UNREACHABLE,
    SIGN_BIT,
    COPY_SIGN
  }

  /** Whether it names an object. */
  default boolean isLvalue() {
    return this instanceof Member member
        ? member.base().isLvalue()
        : (this instanceof Name
                || this instanceof Indirect
                || this instanceof Text
                || this instanceof Literal)
            && !type().isFunction();
  }

  default boolean isConstant() {
    return this instanceof Whole || this instanceof Fraction;
  }
}
