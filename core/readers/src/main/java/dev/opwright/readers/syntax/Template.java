package dev.opwright.readers.syntax;

import dev.opwright.diagnostics.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A string with holes.
 *
 * @param option the assembler option that must be on for this spelling, if any
 */
public record Template(Span span, List<Part> parts, Term.@Nullable Name option) {
  /** A part of a template. */
  public sealed interface Part {}

  public record Literal(String text) implements Part {}

  /**
   * What stands in braces.
   *
   * @param type given where the hole declares an operand, whose name {@code value} then is
   * @param style such as {@code #04x}; empty if there is none
   */
  public record Hole(Term value, @Nullable Term type, String style) implements Part {}
}
