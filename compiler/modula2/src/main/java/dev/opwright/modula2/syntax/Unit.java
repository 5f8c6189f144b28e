package dev.opwright.modula2.syntax;

import java.util.List;

/**
 * One file. A foreign definition module declares functions with C's names and conventions.
 *
 * @param withPriority the names of its modules, local ones too, that have a priority
 */
public record Unit(
    Kind kind,
    Name name,
    boolean foreign,
    List<Declaration.Import> imports,
    Declaration.Block block,
    List<Name> withPriority) {
  /** What the heading says. */
  public enum Kind {
    PROGRAM,
    DEFINITION,
    IMPLEMENTATION
  }
}
