package dev.opwright.c.check;

import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Enumeration;
import dev.opwright.c.tree.Shape;
import java.util.IdentityHashMap;
import java.util.Map;

/** When two types are the same to C, and what two declarations of one thing together say. */
final class Compatibility {
  private final BasicTypes types;

  /** Signatures found to agree. Typedefs can make types whose written-out form is huge. */
  private final Map<Shape, Shape> agreed = new IdentityHashMap<>();

  Compatibility(BasicTypes types) {
    this.types = types;
  }

  boolean same(CType a, CType b) {
    return (a.qualifiers() == b.qualifiers() || a.isError() || b.isError())
        && sameUnqualified(a, b);
  }

  boolean sameUnqualified(CType a, CType b) {
    if (a.shape() == b.shape() || a.isError() || b.isError()) {
      return true;
    }
    if (a.isInteger() && b.isInteger()) {
      return a.integral() == b.integral()
          && !(a.shape() instanceof Enumeration && b.shape() instanceof Enumeration);
    }
    if (a.shape() instanceof Shape.Pointer x && b.shape() instanceof Shape.Pointer y) {
      return x.isNullptr() == y.isNullptr() && same(x.target(), y.target());
    }
    if (a.shape() instanceof Shape.Array x && b.shape() instanceof Shape.Array y) {
      return (x.length() < 0 || y.length() < 0 || x.length() == y.length())
          && sameUnqualified(x.element(), y.element());
    }
    if (a.shape() instanceof Shape.Signature x
        && b.shape() instanceof Shape.Signature y
        && (agreed.get(x) == y || signatures(x, y))) {
      agreed.put(x, y);
      return true;
    }
    return false;
  }

  private boolean signatures(Shape.Signature a, Shape.Signature b) {
    if (!sameUnqualified(a.result(), b.result())) {
      return false;
    }
    if (!a.prototyped() || !b.prototyped()) {
      Shape.Signature full = a.prototyped() ? a : b;
      return !full.variadic()
          && full.parameters().stream()
              .allMatch(it -> sameUnqualified(it, types.promotedArgument(it)));
    }
    boolean same = a.variadic() == b.variadic() && a.parameters().size() == b.parameters().size();
    for (int i = 0; same && i < a.parameters().size(); i++) {
      same = sameUnqualified(a.parameters().get(i), b.parameters().get(i));
    }
    return same;
  }

  /** The composite of two types that are the same. */
  CType composite(CType a, CType b) {
    Shape shape = a.shape();
    if (shape == b.shape()) {
      return a;
    }
    if (shape instanceof Shape.Pointer x && b.shape() instanceof Shape.Pointer y) {
      shape =
          new Shape.Pointer(
              composite(x.target(), y.target()), x.size(), x.alignment(), x.isNullptr());
    } else if (shape instanceof Shape.Array x && b.shape() instanceof Shape.Array y) {
      Shape.Array known = x.length() >= 0 || y.length() < 0 && x.count() != null ? x : y;
      shape = new Shape.Array(composite(x.element(), y.element()), known.length(), known.count());
    } else if (shape instanceof Shape.Signature x && b.shape() instanceof Shape.Signature y) {
      Shape.Signature full = x.prototyped() ? x : y;
      shape =
          new Shape.Signature(
              composite(x.result(), y.result()),
              full.parameters(),
              full.variadic(),
              full.prototyped());
    }
    return new CType(shape, a.qualifiers(), Math.max(a.aligned(), b.aligned()), null);
  }
}
