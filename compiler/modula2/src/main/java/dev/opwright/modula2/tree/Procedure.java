package dev.opwright.modula2.tree;

import dev.opwright.diagnostics.Span;
import org.jspecify.annotations.Nullable;

/** A procedure or a module's body, compared by identity. */
public final class Procedure {
  private final String symbol;
  private final Signature signature;
  private final @Nullable Procedure parent;
  private final Span span;

  public Procedure(String symbol, Signature signature, @Nullable Procedure parent, Span span) {
    this.symbol = symbol;
    this.signature = signature;
    this.parent = parent;
    this.span = span;
  }

  public String symbol() {
    return symbol;
  }

  public Signature signature() {
    return signature;
  }

  /** The procedure in which it is nested. */
  public @Nullable Procedure parent() {
    return parent;
  }

  /** Its name in its heading. */
  public Span span() {
    return span;
  }
}
