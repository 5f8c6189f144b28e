package dev.opwright.c.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type without its qualifiers. */
public sealed interface Shape
    permits Shape.Blank,
        Shape.Integral,
        Shape.Floating,
        Shape.Pointer,
        Shape.Array,
        Shape.Signature,
        Structure,
        Enumeration {
  /** The types that have no values. */
  enum Blank implements Shape {
    VOID,
    /** That of anything whose mistake has been reported. It fits everywhere. */
    ERROR
  }

  /**
   * There is one object for each integer type. {@code _Bool} has rank 0, and {@code int} rank 3.
   */
  record Integral(String name, int rank, int size, int alignment, boolean signed) implements Shape {
    public int bits() {
      return size * 8;
    }

    /** The value of this type that has the same low bits. */
    public long wrap(long value) {
      int spare = 64 - bits();
      return signed ? value << spare >> spare : value << spare >>> spare;
    }
  }

  record Floating(String name, int rank, int size, int alignment) implements Shape {}

  /**
   * With {@code isNullptr}, the type of {@code nullptr}, which otherwise acts as {@code void *}.
   */
  record Pointer(CType target, int size, int alignment, boolean isNullptr) implements Shape {}

  /**
   * An array.
   *
   * @param length -1 if it is not known, or is variable
   * @param count the hidden variable that holds a variable length
   */
  record Array(CType element, long length, @Nullable Symbol count) implements Shape {}

  /** The type of a function. Without a prototype, it has no list of parameters. */
  record Signature(CType result, List<CType> parameters, boolean variadic, boolean prototyped)
      implements Shape {}
}
