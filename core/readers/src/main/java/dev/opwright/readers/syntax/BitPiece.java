package dev.opwright.readers.syntax;

import dev.opwright.diagnostics.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of a variant's bits. */
public sealed interface BitPiece {
  Span span();

  /** A constant or bits of a slot; without a {@code width}, a number's digits give it. */
  record Value(Span span, Term value, @Nullable Term width) implements BitPiece {}

  record Ignored(Span span, int width) implements BitPiece {}

  /** Pieces that are stored as one word, however many units it has. */
  record Word(Span span, List<BitPiece> pieces) implements BitPiece {}

  /** What follows belongs to the group of this name. */
  record Group(Span span, String name) implements BitPiece {}

  /** A format, with values for the fields that the template does not name. */
  record Formatted(Span span, Term.Name format, List<Given> given) implements BitPiece {}

  /** A field's value; null for ignored bits. */
  record Given(Term.Name field, @Nullable Term value) {}
}
