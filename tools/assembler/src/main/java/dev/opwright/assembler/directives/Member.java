package dev.opwright.assembler.directives;

import dev.opwright.assembler.object.Expression;

/**
 * A part of a structure: so many values of {@code width} cells each. Only a single value takes an
 * argument; a width of 0 marks a block of cells.
 *
 * @param parts for an inner structure or a text, which have no cells of their own, how many of the
 *     members that follow belong to it
 * @param isGap whether it leaves memory as it is
 */
record Member(
    String name,
    long count,
    int width,
    Expression initial,
    int parts,
    boolean isText,
    boolean isGap) {
  static Member of(String name, long count, int width, Expression initial) {
    return new Member(name, count, count == 1 ? width : 0, initial, 0, false, false);
  }

  static Member group(String name, int parts, boolean isText) {
    return new Member(name, 0, 0, Expression.ZERO, parts, isText, false);
  }

  long cells() {
    return count * Math.max(1, width);
  }

  Member named(String other) {
    return new Member(other, count, width, initial, parts, isText, isGap);
  }

  Member holding(Expression value) {
    return new Member(name, count, width, value, parts, isText, isGap);
  }

  Member asGap() {
    return new Member(name, count, width, initial, parts, isText, true);
  }
}
