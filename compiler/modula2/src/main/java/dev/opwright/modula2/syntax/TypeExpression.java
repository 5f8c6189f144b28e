package dev.opwright.modula2.syntax;

import dev.opwright.diagnostics.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type as written. */
public sealed interface TypeExpression {
  Span span();

  record Named(Expression name, Span span) implements TypeExpression {}

  record Enumeration(List<Name> literals, Span span) implements TypeExpression {}

  record Subrange(@Nullable Expression base, Expression low, Expression high, Span span)
      implements TypeExpression {}

  record ArrayOf(TypeExpression index, TypeExpression element, Span span)
      implements TypeExpression {}

  record OpenArrayOf(TypeExpression element, Span span) implements TypeExpression {}

  record RecordOf(List<Member> members, Span span) implements TypeExpression {}

  record SetOf(TypeExpression element, boolean packed, Span span) implements TypeExpression {}

  record PointerTo(TypeExpression target, Span span) implements TypeExpression {}

  /**
   * A procedure type or heading.
   *
   * @param optionalResult whether a caller may ignore the result, as with C's functions
   */
  record Heading(
      List<Formal> formals,
      boolean variadic,
      @Nullable TypeExpression result,
      boolean optionalResult,
      Span span)
      implements TypeExpression {}

  /** A parameter; in a procedure type its name is empty. */
  record Formal(Name name, boolean byReference, TypeExpression type) {}

  /** A part of a record. */
  sealed interface Member {}

  record Fields(List<Name> names, TypeExpression type) implements Member {}

  record Variants(@Nullable Name tag, TypeExpression tagType, List<Variant> variants)
      implements Member {}

  /** One alternative; that of ELSE has no labels. */
  record Variant(List<Expression.Element> labels, List<Member> members) {}
}
