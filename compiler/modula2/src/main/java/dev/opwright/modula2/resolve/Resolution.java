package dev.opwright.modula2.resolve;

import dev.opwright.modula2.syntax.Declaration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The scopes of a whole program.
 *
 * @param modules in the order of initialisation
 * @param scopes for each block of a unit, a procedure or a local module, by identity
 * @param symbols for each declaration, by identity
 * @param pervasive the standard names
 */
public record Resolution(
    List<LoadedModule> modules,
    Map<Declaration.Block, Scope> scopes,
    Map<Declaration, Symbol.Declared> symbols,
    Map<String, Symbol> pervasive) {
  public Scope scopeOf(Declaration.Block block) {
    return Objects.requireNonNull(scopes.get(block));
  }

  public Symbol.Declared symbolOf(Declaration declaration) {
    return Objects.requireNonNull(symbols.get(declaration));
  }
}
