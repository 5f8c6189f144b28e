package dev.opwright.modula2.tree;

import org.jspecify.annotations.Nullable;

/** A variable or a parameter, compared by identity. */
public final class Variable {
  private final String name;
  private final DataType type;
  private final @Nullable Procedure owner;
  private final boolean byReference;

  public Variable(String name, DataType type, @Nullable Procedure owner, boolean byReference) {
    this.name = name;
    this.type = type;
    this.owner = owner;
    this.byReference = byReference;
  }

  /** For a global, its symbol. */
  public String name() {
    return name;
  }

  public DataType type() {
    return type;
  }

  /** The procedure in whose frame it lives; null for a global. */
  public @Nullable Procedure owner() {
    return owner;
  }

  /** Whether it stands for another variable, as a VAR parameter does. */
  public boolean byReference() {
    return byReference;
  }
}
