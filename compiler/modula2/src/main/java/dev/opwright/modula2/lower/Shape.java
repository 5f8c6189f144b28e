package dev.opwright.modula2.lower;

import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.modula2.tree.DataType;

/** How a scalar is held. In a temporary, a narrow one is always extended according to its sign. */
record Shape(int size, boolean signed, boolean floating) {
  static Shape of(DataType type) {
    DataType actual = type.actual();
    return new Shape(
        (int) actual.size(),
        actual instanceof DataType.Ordinal ordinal && ordinal.signed(),
        actual instanceof DataType.Floating);
  }

  Type type() {
    return floating ? (size == 4 ? Type.S : Type.D) : size == 8 ? Type.L : Type.W;
  }

  Scalar scalar() {
    return floating ? Scalar.of(type()) : Scalar.integer(size);
  }

  Value.Const constant(double value) {
    return size == 4 ? Value.ofSingle((float) value) : Value.ofDouble(value);
  }
}
