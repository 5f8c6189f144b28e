package dev.opwright.modula2.tree;

import dev.opwright.diagnostics.Span;
import dev.opwright.modula2.syntax.Operator;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A checked expression. Every conversion is spelled out, and constants are folded. */
public sealed interface Term {
  /** Stands for an expression that was reported as wrong. */
  Term INVALID = new Invalid(DataType.INVALID);

  DataType type();

  default boolean isConstant() {
    return this instanceof Constant;
  }

  /** Whether it can be assigned to. */
  default boolean isVariable() {
    return false;
  }

  /** A value that is known while compiling. */
  sealed interface Constant extends Term {}

  record Invalid(DataType type) implements Constant {
    @Override
    public boolean isVariable() {
      return true;
    }
  }

  /** A value of an ordinal type, NIL, or the bits of a set. */
  record Whole(BigInteger value, DataType type) implements Constant {}

  record Real(double value, DataType type) implements Constant {}

  /** A string, with one character for each byte. Zeros fill the rest of its type. */
  record Text(String bytes, DataType type) implements Constant {}

  record ProcedureValue(Procedure procedure, DataType type) implements Constant {}

  record Use(Variable variable, DataType type) implements Term {
    @Override
    public boolean isVariable() {
      return true;
    }
  }

  /** The field at an offset in a record. */
  record Part(Term of, long offset, DataType type) implements Term {
    @Override
    public boolean isVariable() {
      return of.isVariable();
    }
  }

  record Element(Term of, Term index, DataType type, Span span) implements Term {
    @Override
    public boolean isVariable() {
      return of.isVariable();
    }
  }

  /** What a pointer points to; with no span, NIL is not checked for. */
  record Target(Term pointer, DataType type, @Nullable Span span) implements Term {
    @Override
    public boolean isVariable() {
      return true;
    }
  }

  /** The same bytes, seen as another type. */
  record Reinterpret(Term of, DataType type) implements Term {
    @Override
    public boolean isVariable() {
      return of.isVariable();
    }
  }

  /** The same number in another scalar type; with a span, its range is checked. */
  record Convert(Term of, DataType type, @Nullable Span span) implements Term {}

  /** Arithmetic, logic or an operation on sets. Both operands have the result's type. */
  record Operation(Operator operator, Term left, Term right, DataType type, Span span)
      implements Term {}

  /** A relation between operands of one type, or IN. */
  record Comparison(Operator operator, Term left, Term right, DataType type) implements Term {}

  record Call(Term callee, Signature signature, List<Term> arguments, DataType type, Span span)
      implements Term {}

  /** A set made of a constant and of elements that are known only at run time. */
  record SetBuilder(BigInteger constant, List<Members> members, DataType type) implements Term {}

  /** One element, or those from {@code first} to {@code last}. */
  record Members(Term first, @Nullable Term last) {}

  /** An array or a record, made of pieces in the order of their offsets. */
  record Structure(List<Piece> pieces, DataType type, boolean isConstant) implements Term {}

  /** {@code count} copies of a value, the first at {@code offset}. */
  record Piece(long offset, Term value, long count) {}

  record Intrinsic(Function function, List<Term> arguments, DataType type) implements Term {
    /** What it computes. HIGH and SIZE are those of open arrays. */
    public enum Function {
      NOT,
      NEGATE,
      ABS,
      CAP,
      ODD,
      ADDRESS,
      HIGH,
      SIZE,
      LENGTH,
      SHIFT,
      ROTATE,
      VARARGS,
      VAARG
    }
  }
}
