package dev.opwright.modula2.syntax;

import dev.opwright.diagnostics.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A declaration as written. */
public sealed interface Declaration {
  Name name();

  record Constant(Name name, Expression value) implements Declaration {}

  /** Without a type, it is opaque. */
  record TypeDefinition(Name name, @Nullable TypeExpression type) implements Declaration {}

  /** Variables that are declared together share one type expression. */
  record Storage(Name name, @Nullable Expression address, TypeExpression type)
      implements Declaration {}

  /** Without a block, it stands in a definition module or is FORWARD. */
  record Subroutine(Name name, TypeExpression.Heading heading, @Nullable Block block)
      implements Declaration {}

  record LocalModule(
      Name name, List<Import> imports, List<Name> exports, boolean qualified, Block block)
      implements Declaration {}

  record Import(@Nullable Name from, List<Name> names) {}

  /** Declarations, the part after BEGIN, the part after FINALLY, and the place of END. */
  record Block(List<Declaration> declarations, Body body, Body finalization, Span end) {}

  /** Statements, and those after EXCEPT. */
  record Body(List<Statement> statements, @Nullable List<Statement> handler) {
    static final Body EMPTY = new Body(List.of(), null);

    public boolean isEmpty() {
      return statements.isEmpty() && handler == null;
    }
  }
}
