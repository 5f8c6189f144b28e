package dev.opwright.modula2.resolve;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names of one module or procedure. Only the resolver adds to it. */
public final class Scope {
  final Map<String, Symbol> names = new LinkedHashMap<>();

  /** Literals that came in with their enumeration; any other name hides them. */
  final Map<String, Symbol> implied = new HashMap<>();

  private final @Nullable Scope parent;
  private final LoadedModule module;
  private final Symbol.@Nullable Declared owner;
  private final String path;

  Scope(@Nullable Scope parent, LoadedModule module, Symbol.@Nullable Declared owner, String path) {
    this.parent = parent;
    this.module = module;
    this.owner = owner;
    this.path = path;
  }

  public LoadedModule module() {
    return module;
  }

  /** The innermost procedure around these names. */
  public Symbol.@Nullable Declared owner() {
    return owner;
  }

  /** The names of the enclosing modules and procedures, joined by periods. */
  public String path() {
    return path;
  }

  /** What is declared in, or imported into, this very scope. */
  public @Nullable Symbol own(String name) {
    return names.get(name);
  }

  /** Searches outwards, short of the standard names. */
  public @Nullable Symbol find(String name) {
    for (Scope scope = this; scope != null; scope = scope.parent) {
      Symbol symbol = scope.names.get(name);
      if (symbol != null || (symbol = scope.implied.get(name)) != null) {
        return symbol;
      }
    }
    return null;
  }

  /** The names that {@link #find} knows. */
  public List<String> visibleNames() {
    var all = new ArrayList<String>();
    for (Scope scope = this; scope != null; scope = scope.parent) {
      all.addAll(scope.names.keySet());
    }
    return all;
  }
}
