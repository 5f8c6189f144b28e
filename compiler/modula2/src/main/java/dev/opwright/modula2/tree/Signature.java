package dev.opwright.modula2.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a procedure is called.
 *
 * @param foreign whether it follows C, where an open array is a bare address
 */
public record Signature(
    List<Parameter> parameters,
    boolean variadic,
    @Nullable DataType result,
    boolean optionalResult,
    boolean foreign) {
  /** One formal parameter. */
  public record Parameter(String name, boolean byReference, DataType type) {}
}
