package dev.opwright.il;

/** An operand. */
public sealed interface Value {
  static Const of(long bits) {
    return new Const(bits);
  }

  static Const ofSingle(float value) {
    return new Const(Float.floatToRawIntBits(value));
  }

  static Const ofDouble(double value) {
    return new Const(Double.doubleToRawLongBits(value));
  }

  /** The address of a function or of data. */
  static Global global(String name) {
    return new Global(name, false, false);
  }

  /**
   * A temporary. It may be assigned many times.
   *
   * @param id its identity, below its function's {@link Function#tempCount}
   * @param name a hint for the printer, or empty
   */
  record Temp(int id, Type type, String name) implements Value {
    @Override
    public boolean equals(Object other) {
      return other instanceof Temp temp && temp.id == id;
    }

    @Override
    public int hashCode() {
      return id;
    }
  }

  /** A bit pattern. Its use gives it a type, and a 32-bit use reads the low half. */
  record Const(long bits) implements Value {}

  /** The address of a symbol, which may be thread-local or come from a shared library. */
  record Global(String name, boolean thread, boolean extern) implements Value {
    @Override
    public boolean equals(Object other) {
      return other instanceof Global global && global.name.equals(name) && global.thread == thread;
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }
  }
}
