package dev.opwright.il;

/** How a parameter, an argument or a result is passed. */
public sealed interface AbiType permits Type, Aggregate, AbiType.SubWord, AbiType.Env {
  /** The type of the temporary that carries it, where addresses have type {@code pointer}. */
  default Type carrier(Type pointer) {
    return switch (this) {
      case Type type -> type;
      case SubWord _ -> Type.W;
      case Aggregate _, Env _ -> pointer;
    };
  }

  /** A byte or a half in a word, whose upper bits the receiver must not rely on. */
  enum SubWord implements AbiType {
    SB(Unary.EXTSB),
    UB(Unary.EXTUB),
    SH(Unary.EXTSH),
    UH(Unary.EXTUH);

    private final Unary extension;

    SubWord(Unary extension) {
      this.extension = extension;
    }

    /** The operation that fills the upper bits as C does. */
    public Unary extension() {
      return extension;
    }
  }

  /** The environment: a first argument that a callee is free not to declare. */
  enum Env implements AbiType {
    ENV
  }
}
