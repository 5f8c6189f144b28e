package dev.opwright.modula2.resolve;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.syntax.Declaration;
import dev.opwright.modula2.syntax.Expression;
import dev.opwright.modula2.syntax.Name;
import dev.opwright.modula2.syntax.TypeExpression;
import dev.opwright.modula2.syntax.Unit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Enters every declaration in its scope, then carries out imports. Afterwards a name is known
 * throughout its block, wherever it is declared, and modules may import each other.
 */
public final class Resolver {
  private final Diagnostics findings;
  private final Map<Declaration.Block, Scope> scopes = new IdentityHashMap<>();
  private final Map<Declaration, Symbol.Declared> symbols = new IdentityHashMap<>();
  private final Map<TypeExpression, List<Symbol.Literal>> literals = new IdentityHashMap<>();
  private final Map<LoadedModule, Symbol.Namespace> namespaces = new HashMap<>();
  private final Map<String, Symbol> pervasive = new HashMap<>();
  private final Symbol.Namespace system = new Symbol.Namespace("SYSTEM", new HashMap<>());

  private Resolver(Diagnostics findings) {
    this.findings = findings;
    for (Standard name : Standard.values()) {
      var symbol = new Symbol.Predefined(name);
      if (name.isPervasive()) {
        pervasive.put(name.name(), symbol);
      }
      if (name.isInSystem()) {
        system.exports().put(name.name(), symbol);
      }
    }
  }

  public static Resolution resolve(List<LoadedModule> modules, Diagnostics findings) {
    var resolver = new Resolver(findings);
    modules.forEach(resolver::declare);
    for (boolean definitions : List.of(true, false)) {
      for (LoadedModule module : modules) {
        Unit unit = definitions ? module.definition() : module.implementation();
        if (unit != null) {
          resolver.importAll(unit.imports(), unit.block(), null);
        }
      }
    }
    return new Resolution(modules, resolver.scopes, resolver.symbols, resolver.pervasive);
  }

  private void declare(LoadedModule module) {
    Scope outer = null;
    for (Unit unit : module.units()) {
      // The prefix lets a program have a module of the same name as one that the library uses.
      var scope = new Scope(outer, module, null, (module.bundled() ? "lib." : "") + module.name());
      declare(unit.block(), scope);
      if (unit.kind() == Unit.Kind.DEFINITION) {
        namespaces.put(module, new Symbol.Namespace(module.name(), Map.copyOf(scope.names)));
      } else if (outer != null) {
        forbidRedeclaring(unit.block(), outer);
      }
      outer = scope;
    }
  }

  private void forbidRedeclaring(Declaration.Block block, Scope definition) {
    for (Declaration declaration : block.declarations()) {
      if (definition.own(declaration.name().text()) instanceof Symbol.Declared earlier
          && !(earlier.declaration() instanceof Declaration.Subroutine)
          && !(earlier.declaration() instanceof Declaration.TypeDefinition type
              && type.type() == null)) {
        duplicate(declaration.name(), earlier);
      }
    }
  }

  private void declare(Declaration.Block block, Scope scope) {
    scopes.put(block, scope);
    TypeExpression previous = null;
    for (Declaration declaration : block.declarations()) {
      var symbol = new Symbol.Declared(declaration, scope);
      symbols.put(declaration, symbol);
      switch (declaration) {
        case Declaration.Constant _ -> enter(declaration.name(), symbol, scope);
        case Declaration.TypeDefinition type -> {
          enter(type.name(), symbol, scope);
          declareLiterals(type.type(), scope);
        }
        case Declaration.Storage variable -> {
          enter(variable.name(), symbol, scope);
          declareLiterals(variable.type() == previous ? null : variable.type(), scope);
          previous = variable.type();
        }
        case Declaration.Subroutine procedure -> declareProcedure(procedure, symbol, scope);
        case Declaration.LocalModule module -> declareModule(module, scope);
      }
    }
  }

  private void declareProcedure(
      Declaration.Subroutine procedure, Symbol.Declared symbol, Scope scope) {
    String name = procedure.name().text();
    Declaration.Block block = procedure.block();
    if (block != null
        && scope.own(name) instanceof Symbol.Declared(Declaration.Subroutine forward, _)
        && forward.block() == null) {
      scope.names.remove(name);
    }
    enter(procedure.name(), symbol, scope);
    if (block != null) {
      var inner = new Scope(scope, scope.module(), symbol, scope.path() + "." + name);
      List<TypeExpression.Formal> formals = procedure.heading().formals();
      for (int index = 0; index < formals.size(); index++) {
        enter(formals.get(index).name(), new Symbol.Parameter(index, inner), inner);
      }
      declare(block, inner);
    }
  }

  private void declareModule(Declaration.LocalModule module, Scope outer) {
    var inner =
        new Scope(null, outer.module(), outer.owner(), outer.path() + "." + module.name().text());
    declare(module.block(), inner);
    var namespace = new Symbol.Namespace(module.name().text(), new HashMap<>());
    enter(module.name(), namespace, outer);
    for (Name name : module.exports()) {
      Symbol symbol = inner.find(name.text());
      if (symbol == null) {
        symbol =
            failed(
                name, "`" + name.text() + "` is exported but not declared", inner.visibleNames());
      }
      namespace.exports().put(name.text(), symbol);
      literalsOf(symbol)
          .forEach(literal -> namespace.exports().putIfAbsent(nameOf(literal), literal));
      if (!module.qualified()) {
        bringIn(name, symbol, outer);
      }
    }
  }

  private void declareLiterals(@Nullable TypeExpression type, Scope scope) {
    switch (type) {
      case TypeExpression.Enumeration enumeration -> {
        var all = new ArrayList<Symbol.Literal>();
        for (Name name : enumeration.literals()) {
          all.add(new Symbol.Literal(enumeration, all.size(), scope));
          enter(name, all.getLast(), scope);
        }
        literals.put(enumeration, all);
      }
      case TypeExpression.ArrayOf array -> {
        declareLiterals(array.index(), scope);
        declareLiterals(array.element(), scope);
      }
      case TypeExpression.RecordOf record -> declareLiterals(record.members(), scope);
      case TypeExpression.SetOf set -> declareLiterals(set.element(), scope);
      case TypeExpression.PointerTo pointer -> declareLiterals(pointer.target(), scope);
      case TypeExpression.Named _,
          TypeExpression.Subrange _,
          TypeExpression.OpenArrayOf _,
          TypeExpression.Heading _ -> {}
      case null -> {}
    }
  }

  private void declareLiterals(List<TypeExpression.Member> members, Scope scope) {
    for (TypeExpression.Member member : members) {
      switch (member) {
        case TypeExpression.Fields fields -> declareLiterals(fields.type(), scope);
        case TypeExpression.Variants part ->
            part.variants().forEach(variant -> declareLiterals(variant.members(), scope));
      }
    }
  }

  /** A local module imports from the scope around it, {@code outer}. */
  private void importAll(
      List<Declaration.Import> imports, Declaration.Block block, @Nullable Scope outer) {
    Scope scope = Objects.requireNonNull(scopes.get(block));
    for (Declaration.Import clause : imports) {
      Name from = clause.from();
      Symbol source = from == null ? null : importable(from, scope, outer);
      if (from != null
          && !(source instanceof Symbol.Namespace || source instanceof Symbol.Failed)) {
        findings.add(
            Diagnostic.at(
                Modula2Code.WRONG_KIND, from.span(), "`" + from.text() + "` is not a module"));
      }
      for (Name name : clause.names()) {
        Symbol symbol =
            source == null
                ? importable(name, scope, outer)
                : source instanceof Symbol.Namespace module
                    ? exported(module, name)
                    : new Symbol.Failed();
        bringIn(name, symbol, scope);
      }
    }
    for (Declaration declaration : block.declarations()) {
      if (declaration instanceof Declaration.LocalModule module) {
        importAll(module.imports(), module.block(), scope);
      } else if (declaration instanceof Declaration.Subroutine procedure
          && procedure.block() != null) {
        importAll(List.of(), procedure.block(), null);
      }
    }
  }

  private Symbol importable(Name name, Scope scope, @Nullable Scope outer) {
    Symbol symbol = outer == null ? null : outer.find(name.text());
    if (symbol == null) {
      symbol =
          name.text().equals("SYSTEM")
              ? system
              : namespaces.get(scope.module().imports.get(name.text()));
    }
    if (symbol == null) {
      symbol = pervasive.get(name.text());
    }
    return symbol != null
        ? symbol
        : failed(
            name,
            "`" + name.text() + "` is not declared around this module",
            outer == null ? List.of() : outer.visibleNames());
  }

  private Symbol exported(Symbol.Namespace module, Name name) {
    Symbol symbol = module.exports().get(name.text());
    if (symbol != null) {
      return symbol;
    }
    // A module that renames an enumeration passes on its literals.
    return module.exports().values().stream()
        .flatMap(type -> literalsOf(type).stream())
        .filter(literal -> nameOf(literal).equals(name.text()))
        .map(Symbol.class::cast)
        .findAny()
        .orElseGet(
            () ->
                failed(
                    name,
                    "module " + module.name() + " does not export `" + name.text() + "`",
                    module.exports().keySet()));
  }

  private Symbol failed(Name name, String message, Iterable<String> known) {
    findings.add(
        Modula2Code.UNDECLARED.at(
            name.span(), message, Suggestions.didYouMean(name.text(), known)));
    return new Symbol.Failed();
  }

  private void bringIn(Name name, Symbol symbol, Scope scope) {
    enter(name, symbol, scope);
    literalsOf(symbol).forEach(literal -> scope.implied.putIfAbsent(nameOf(literal), literal));
  }

  /** The literals of the enumeration that a symbol names, through any chain of renamings. */
  private List<Symbol.Literal> literalsOf(Symbol start) {
    Set<Symbol> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Symbol symbol = start;
    while (symbol instanceof Symbol.Declared(Declaration.TypeDefinition definition, Scope scope)
        && seen.add(symbol)) {
      if (!(definition.type() instanceof TypeExpression.Named named)) {
        return literals.getOrDefault(definition.type(), List.of());
      }
      symbol = find(named.name(), scope);
    }
    return List.of();
  }

  private static @Nullable Symbol find(Expression name, Scope scope) {
    if (name instanceof Expression.Select select) {
      return find(select.of(), scope) instanceof Symbol.Namespace module
          ? module.exports().get(select.name().text())
          : null;
    }
    return name instanceof Expression.Identifier identifier ? scope.find(identifier.text()) : null;
  }

  private static String nameOf(Symbol.Literal literal) {
    return literal.enumeration().literals().get(literal.ordinal()).text();
  }

  private void enter(Name name, Symbol symbol, Scope scope) {
    Symbol earlier = scope.names.putIfAbsent(name.text(), symbol);
    if (earlier != null && earlier != symbol && !(symbol instanceof Symbol.Failed)) {
      duplicate(name, earlier);
    }
  }

  private void duplicate(Name name, Symbol earlier) {
    var finding =
        Diagnostic.at(
            Modula2Code.DUPLICATE, name.span(), "`" + name.text() + "` is declared twice");
    findings.add(
        earlier instanceof Symbol.Declared declared
            ? finding.with(declared.declaration().name().span(), "the other declaration")
            : finding);
  }
}
