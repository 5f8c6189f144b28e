package dev.opwright.modula2.resolve;

import dev.opwright.modula2.syntax.Declaration;
import dev.opwright.modula2.syntax.TypeExpression;
import java.util.Map;

/** What a name stands for, before types are known. Symbols are compared by identity. */
public sealed interface Symbol {
  record Declared(Declaration declaration, Scope scope) implements Symbol {}

  /** The parameter at {@code index} of the procedure that owns the scope. */
  record Parameter(int index, Scope scope) implements Symbol {}

  record Literal(TypeExpression.Enumeration enumeration, int ordinal, Scope scope)
      implements Symbol {}

  record Namespace(String name, Map<String, Symbol> exports) implements Symbol {}

  record Predefined(Standard name) implements Symbol {}

  /** A name whose import failed. That was reported, so its uses pass in silence. */
  record Failed() implements Symbol {}
}
