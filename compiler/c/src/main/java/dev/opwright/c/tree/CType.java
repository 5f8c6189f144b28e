package dev.opwright.c.tree;

import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A type. The qualifiers of an array are those of its elements.
 *
 * @param aligned what an attribute on a typedef puts in place of the natural alignment, or 0
 * @param alias the typedef by which it was named, for messages
 */
public record CType(Shape shape, int qualifiers, int aligned, @Nullable String alias) {
  public static final int CONST = 1;
  public static final int VOLATILE = 2;
  public static final int RESTRICT = 4;
  public static final int ATOMIC = 8;

  public static final CType VOID = of(Shape.Blank.VOID);
  public static final CType ERROR = of(Shape.Blank.ERROR);

  public static CType of(Shape shape) {
    return new CType(shape, 0, 0, null);
  }

  public static CType array(CType element, long length, @Nullable Symbol count) {
    return new CType(new Shape.Array(element, length, count), element.qualifiers, 0, null);
  }

  /** The same with more qualifiers. */
  public CType with(int more) {
    return requalified(qualifiers | more);
  }

  public CType unqualified() {
    return requalified(0);
  }

  private CType requalified(int others) {
    if (others == qualifiers) {
      return this;
    }
    Shape inner =
        shape instanceof Shape.Array array
            ? new Shape.Array(array.element().requalified(others), array.length(), array.count())
            : shape;
    return new CType(inner, others, aligned, (qualifiers & ~others) == 0 ? alias : null);
  }

  public boolean is(int qualifier) {
    return (qualifiers & qualifier) != 0;
  }

  /** Whether it, or any part of it, is {@code const}. */
  public boolean isReadOnly() {
    return is(CONST)
        || (isArray()
            ? target().isReadOnly()
            : shape instanceof Structure structure && structure.hasConstMember());
  }

  public boolean isError() {
    return shape == Shape.Blank.ERROR;
  }

  public boolean isVoid() {
    return shape == Shape.Blank.VOID;
  }

  public boolean isInteger() {
    return shape instanceof Shape.Integral
        || shape instanceof Enumeration enumeration && enumeration.underlying() != null;
  }

  /** Of an integer type, itself; of an enumeration, the type that holds it. */
  public Shape.Integral integral() {
    return shape instanceof Enumeration enumeration
        ? Objects.requireNonNull(enumeration.underlying())
        : (Shape.Integral) shape;
  }

  public boolean isBool() {
    return isInteger() && integral().rank() == 0;
  }

  public boolean isSigned() {
    return isInteger() && integral().signed();
  }

  public boolean isFloating() {
    return shape instanceof Shape.Floating;
  }

  public boolean isArithmetic() {
    return isInteger() || isFloating();
  }

  public boolean isPointer() {
    return shape instanceof Shape.Pointer;
  }

  public boolean isScalar() {
    return isArithmetic() || isPointer();
  }

  public boolean isArray() {
    return shape instanceof Shape.Array;
  }

  public boolean isStructure() {
    return shape instanceof Structure;
  }

  public boolean isFunction() {
    return shape instanceof Shape.Signature;
  }

  /** What a pointer points to, or an array holds. */
  public CType target() {
    return shape instanceof Shape.Pointer pointer
        ? pointer.target()
        : ((Shape.Array) shape).element();
  }

  /** Whether it is that of an object whose size is known, if only at run time. */
  public boolean isComplete() {
    if (shape instanceof Shape.Array array) {
      return array.length() >= 0 || array.count() != null;
    }
    return shape instanceof Structure structure ? structure.isComplete() : isScalar() || isError();
  }

  /** Whether its size is known only at run time. */
  public boolean isVariableLength() {
    return shape instanceof Shape.Array array
        && (array.count() != null || array.element().isVariableLength());
  }

  /** Whether it derives from an array of variable length. */
  public boolean isVariablyModified() {
    CType type = this;
    while (type.isPointer() || type.shape instanceof Shape.Array array && array.count() == null) {
      type = type.target();
    }
    return type.isArray();
  }

  /** In bytes. As in GNU C, that of {@code void} or a function is 1. */
  public long size() {
    return switch (shape) {
      case Shape.Integral integral -> integral.size();
      case Shape.Pointer pointer -> pointer.size();
      case Shape.Floating floating -> floating.size();
      case Shape.Array array -> Math.max(0, array.length()) * array.element().size();
      case Structure structure -> structure.size();
      case Enumeration _ -> isInteger() ? integral().size() : 0;
      case Shape.Blank _, Shape.Signature _ -> 1;
    };
  }

  /** The width of a scalar. */
  public int bits() {
    return (int) size() * 8;
  }

  public int alignment() {
    return aligned != 0
        ? aligned
        : switch (shape) {
          case Shape.Integral integral -> integral.alignment();
          case Shape.Pointer pointer -> pointer.alignment();
          case Shape.Floating floating -> floating.alignment();
          case Shape.Array array -> array.element().alignment();
          case Structure structure -> structure.alignment();
          case Enumeration _ -> isInteger() ? integral().alignment() : 1;
          case Shape.Blank _, Shape.Signature _ -> 1;
        };
  }

  /** The value of this integer or pointer type that has the same low bits. */
  public long wrap(long value) {
    return isInteger() ? integral().wrap(value) : value & -1L >>> (64 - bits());
  }

  /** As a message shows it. */
  public String quoted() {
    return "`" + this + "`";
  }

  @Override
  public String toString() {
    return declaring("");
  }

  /** As it is written around a name. */
  public String declaring(String inner) {
    String prefix =
        (is(CONST) ? "const " : "")
            + (is(VOLATILE) ? "volatile " : "")
            + (is(ATOMIC) ? "_Atomic " : "");
    String suffix = inner.isEmpty() || inner.startsWith("[") ? inner : " " + inner;
    if (alias != null || inner.length() > 200) {
      return prefix + (alias == null ? "..." : alias) + suffix;
    }
    return switch (shape) {
      case Shape.Integral integral -> prefix + integral.name() + suffix;
      case Shape.Floating floating -> prefix + floating.name() + suffix;
      case Shape.Blank _ -> prefix + (isVoid() ? "void" : "?") + suffix;
      case Structure _, Enumeration _ -> prefix + shape + suffix;
      case Shape.Pointer pointer -> {
        CType target = pointer.target();
        String text = ("*" + prefix + inner).strip();
        yield target.declaring(
            target.alias == null && (target.isArray() || target.isFunction())
                ? "(" + text + ")"
                : text);
      }
      case Shape.Array array ->
          array
              .element()
              .declaring(
                  inner
                      + "["
                      + (array.count() != null ? "*" : array.length() < 0 ? "" : array.length())
                      + "]");
      case Shape.Signature signature -> {
        var list = new StringJoiner(", ").setEmptyValue(signature.prototyped() ? "void" : "");
        signature.parameters().forEach(parameter -> list.add(parameter.toString()));
        yield signature
            .result()
            .declaring(inner + "(" + (signature.variadic() ? list.add("...") : list) + ")");
      }
    };
  }
}
