package dev.opwright.modula2.syntax;

import java.util.List;

/** One file. A foreign definition module declares functions with C's names and conventions. */
public record Unit(
    Kind kind,
    Name name,
    boolean foreign,
    List<Declaration.Import> imports,
    Declaration.Block block) {
  /** What the heading says. */
  public enum Kind {
    PROGRAM,
    DEFINITION,
    IMPLEMENTATION
  }
}
