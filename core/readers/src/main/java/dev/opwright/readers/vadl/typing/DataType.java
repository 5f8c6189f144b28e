package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import org.jspecify.annotations.Nullable;

/**
 * A type of VADL.
 *
 * @param width all of its bits; 0 if they are left to the context
 * @param element what an index selects, if it is a tensor
 * @param format the names of its bits, if it has any
 */
public record DataType(Kind kind, int width, @Nullable DataType element, @Nullable Fields format) {
  static final int MAX_WIDTH = 1 << 16;
  static final int MAX_RANK = 16;
  static final DataType BOOL = of(Kind.BOOL, 1);

  /** How bits read. */
  public enum Kind {
    BITS,
    SIGNED,
    UNSIGNED,
    BOOL,
    /** Made of untyped constants alone: signed, and it takes the width of what it meets. */
    NUMBER,
    STRING
  }

  static DataType of(Kind kind, int width) {
    return new DataType(kind, width, null, null);
  }

  static DataType bits(int width) {
    return of(Kind.BITS, width);
  }

  /** A tensor of values of this type. */
  DataType times(int count, Span span) {
    return new DataType(Kind.BITS, checkedWidth((long) width * count, span), this, null);
  }

  static int checkedWidth(long width, Span span) {
    if (width > MAX_WIDTH) {
      throw IsaCode.TOO_COMPLEX.refusal(
          span, "this is over " + MAX_WIDTH + " bits wide", "make it smaller");
    }
    return (int) width;
  }

  /** How many indices select plain bits of it. */
  int rank() {
    return element == null ? 0 : element.rank() + 1;
  }

  public boolean isSigned() {
    return kind == Kind.SIGNED || kind == Kind.NUMBER;
  }

  /** As the model has it. */
  public Type plain() {
    return isSigned() ? Type.signed(width) : Type.unsigned(width);
  }

  @Override
  public String toString() {
    String size = width == 0 ? "" : "<" + width + ">";
    return switch (kind) {
      case BITS -> "Bits" + size;
      case SIGNED -> "SInt" + size;
      case UNSIGNED -> "UInt" + size;
      case BOOL -> "Bool";
      case NUMBER -> "a number";
      case STRING -> "String";
    };
  }
}
