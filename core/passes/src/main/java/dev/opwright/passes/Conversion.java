package dev.opwright.passes;

import java.util.List;

/** A rule that maps a tree to something else, from the leaves up. */
@FunctionalInterface
public interface Conversion<T, R> {
  /** What the node becomes, given what its children became, left to right. */
  R convert(T node, List<R> children);
}
