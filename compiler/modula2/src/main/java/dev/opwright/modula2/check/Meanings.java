package dev.opwright.modula2.check;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Span;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.modula2.resolve.Resolution;
import dev.opwright.modula2.resolve.Scope;
import dev.opwright.modula2.resolve.Standard;
import dev.opwright.modula2.resolve.Symbol;
import dev.opwright.modula2.syntax.Declaration;
import dev.opwright.modula2.syntax.Expression;
import dev.opwright.modula2.syntax.Name;
import dev.opwright.modula2.syntax.TypeExpression;
import dev.opwright.modula2.syntax.Unit;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Deferred;
import dev.opwright.modula2.tree.Feature;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.modula2.tree.Signature;
import dev.opwright.modula2.tree.Term;
import dev.opwright.modula2.tree.Variable;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Works out what each symbol means, once and on demand, so that declarations may come in any order.
 * Also gathers what lowering must know about the use of variables.
 */
final class Meanings {
  final Resolution resolution;
  final Diagnostics findings;
  final BasicTypes types;
  final CompilerOptions options;
  final Map<Procedure, Set<Variable>> captured = new HashMap<>();
  final Set<Variable> addressed = new HashSet<>();
  final List<Feature.Use> features = new ArrayList<>();

  /** Types by their text: enumerations, and those that several variables share. */
  final Map<TypeExpression, DataType> builtTypes = new IdentityHashMap<>();

  private final Map<Symbol, Meaning> known = new IdentityHashMap<>();
  private final Set<Symbol> underWay = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Procedure, List<Variable>> parameters = new HashMap<>();
  private final Deque<Deferred<?>> deferred = new ArrayDeque<>();
  private final Map<Scope, Set<String>> undeclared = new HashMap<>();

  Meanings(Resolution resolution, CompilerOptions options, Diagnostics findings) {
    this.resolution = resolution;
    this.options = options;
    this.findings = findings;
    types = new BasicTypes(options);
  }

  Site siteOf(Scope scope) {
    return new Site(this, scope, null, List.of());
  }

  <T> Deferred<T> defer(Supplier<T> source) {
    var later = new Deferred<>(source);
    deferred.add(later);
    return later;
  }

  /** Works out what was deferred, so that its mistakes are found even if nothing uses it. */
  void settle() {
    while (!deferred.isEmpty()) {
      deferred.remove().get();
    }
  }

  /** Whether this is the first complaint about a name in a scope. */
  boolean firstUndeclared(Scope scope, String name) {
    return undeclared.computeIfAbsent(scope, _ -> new HashSet<>()).add(name);
  }

  Meaning of(Symbol symbol, Span use) {
    return switch (symbol) {
      case Symbol.Declared declared -> declared(declared, use);
      case Symbol.Parameter(int index, Scope scope) ->
          use(parametersOf(Objects.requireNonNull(ownerOf(scope))).get(index));
      case Symbol.Literal(var enumeration, int ordinal, Scope scope) ->
          new Meaning.OfValue(
              new Term.Whole(
                  BigInteger.valueOf(ordinal),
                  new TypeBuilder(siteOf(scope)).enumeration(enumeration)));
      case Symbol.Namespace module -> new Meaning.OfModule(module);
      case Symbol.Predefined(Standard name) -> predefined(name, use);
      case Symbol.Failed _ -> Meaning.INVALID;
    };
  }

  private Meaning predefined(Standard name, Span use) {
    DataType type = types.named(name);
    if (type != null) {
      return new Meaning.OfType(type);
    }
    return switch (name) {
      case TRUE, FALSE -> new Meaning.OfValue(types.truth(name == Standard.TRUE));
      case NIL -> new Meaning.OfValue(new Term.Whole(BigInteger.ZERO, types.nil));
      case BITSPERBYTE, BITSPERLOC -> new Meaning.OfValue(types.number(8));
      case BYTESPERWORD, LOCSPERWORD -> new Meaning.OfValue(types.number(types.word));
      case LOCSPERBYTE -> new Meaning.OfValue(types.number(1));
      case CMPLX, COMPLEX, IM, LONGCOMPLEX, RE, SHORTCOMPLEX -> gated(Feature.COMPLEX_NUMBERS, use);
      case IOTRANSFER, LISTEN, NEWPROCESS, PROCESS, TRANSFER -> gated(Feature.COROUTINES, use);
      default -> new Meaning.OfStandard(name);
    };
  }

  private Meaning gated(Feature feature, Span use) {
    features.add(new Feature.Use(feature, use));
    return Meaning.INVALID;
  }

  private Meaning declared(Symbol.Declared symbol, Span use) {
    Meaning meaning = known.get(symbol);
    if (meaning != null) {
      return meaning;
    }
    if (!underWay.add(symbol)) {
      findings.add(
          Diagnostic.at(
              Modula2Code.CIRCULAR,
              use,
              "`" + symbol.declaration().name().text() + "` is defined in terms of itself"));
      return Meaning.INVALID;
    }
    Site site = siteOf(symbol.scope());
    meaning =
        switch (symbol.declaration()) {
          case Declaration.Constant constant ->
              new Meaning.OfValue(site.expressions().constant(constant.value()));
          case Declaration.TypeDefinition(Name name, TypeExpression type) ->
              new Meaning.OfType(
                  type == null
                      ? opaque(name, symbol.scope())
                      : new TypeBuilder(site).build(type, name.text()));
          case Declaration.Storage variable -> variable(variable, site);
          case Declaration.Subroutine procedure ->
              new Meaning.OfValue(procedure(procedure, symbol, site));
          case Declaration.LocalModule _ -> Meaning.INVALID;
        };
    underWay.remove(symbol);
    known.put(symbol, meaning);
    return meaning;
  }

  private @Nullable Symbol implemented(Name name, Scope definition) {
    Unit implementation = definition.module().implementation();
    return implementation == null
        ? null
        : resolution.scopeOf(implementation.block()).own(name.text());
  }

  private DataType opaque(Name name, Scope scope) {
    return new DataType.Opaque(
        name.text(),
        scope.module(),
        defer(
            () -> {
              if (scope.module().implementation() == null) {
                return types.address;
              }
              Symbol full = implemented(name, scope);
              if (full == null
                  || !(of(full, name.span()) instanceof Meaning.OfType(DataType type))) {
                findings.add(
                    Diagnostic.at(
                        Modula2Code.UNIMPLEMENTED,
                        name.span(),
                        "the implementation module does not declare the type `"
                            + name.text()
                            + "`"));
                return DataType.INVALID;
              }
              return refersToItself(type, name, scope) ? DataType.INVALID : type;
            }));
  }

  private boolean refersToItself(DataType full, Name name, Scope scope) {
    boolean circular =
        full instanceof DataType.Opaque other
            && other.module() == scope.module()
            && other.name().equals(name.text());
    if (circular) {
      findings.add(
          Diagnostic.at(
              Modula2Code.CIRCULAR,
              name.span(),
              "`" + name.text() + "` is defined in terms of itself"));
    }
    return circular;
  }

  private Meaning variable(Declaration.Storage declaration, Site site) {
    DataType type = builtTypes.get(declaration.type());
    if (type == null) {
      type = new TypeBuilder(site).build(declaration.type(), null);
      builtTypes.put(declaration.type(), type);
    }
    Name name = declaration.name();
    Expression address = declaration.address();
    if (address != null) {
      return new Meaning.OfValue(
          new Term.Target(
              site.conversions()
                  .assigned(site.expressions().constant(address), types.address, address.span()),
              type,
              null));
    }
    if (type.size() >= 1L << Math.min(31, options.pointerBits())) {
      site.error(
          Modula2Code.TOO_LARGE,
          name.span(),
          "`"
              + name.text()
              + "` takes "
              + type.size()
              + " bytes, which is too much for the target");
    }
    Procedure owner = ownerOf(site.scope());
    return use(
        new Variable(
            owner == null ? site.scope().path() + "." + name.text() : name.text(),
            type,
            owner,
            false));
  }

  private static Meaning use(Variable variable) {
    return new Meaning.OfValue(new Term.Use(variable, variable.type()));
  }

  private Term procedure(Declaration.Subroutine declaration, Symbol.Declared symbol, Site site) {
    Name name = declaration.name();
    Scope scope = site.scope();
    boolean foreign = scope.module().foreign();
    Signature signature = new TypeBuilder(site).signature(declaration.heading(), foreign);
    DataType type =
        new DataType.ProcedureType(
            "procedure " + name.text(), types.pointer, new Deferred<>(() -> signature));
    if (declaration.block() != null) {
      return new Term.ProcedureValue(
          new Procedure(scope.path() + "." + name.text(), signature, ownerOf(scope), name.span()),
          type);
    }
    boolean forward = scope.own(name.text()) != symbol;
    Symbol body = forward ? scope.own(name.text()) : implemented(name, scope);
    if (body == null && foreign) {
      return new Term.ProcedureValue(
          new Procedure(name.text(), signature, null, name.span()), type);
    }
    if (!(body instanceof Symbol.Declared(Declaration.Subroutine full, Scope home))
        || body == symbol) {
      return site.error(
          Modula2Code.UNIMPLEMENTED,
          name.span(),
          "procedure `" + name.text() + "` is never given a body");
    }
    if (!(of(body, name.span()) instanceof Meaning.OfValue(Term.ProcedureValue value))) {
      return Term.INVALID;
    }
    if (!siteOf(home).conversions().matches(signature, value.procedure().signature())) {
      site.error(
          Diagnostic.at(
                  Modula2Code.UNIMPLEMENTED,
                  full.name().span(),
                  "the heading of `" + name.text() + "` differs from its earlier one")
              .with(name.span(), "the earlier heading"));
    }
    return new Term.ProcedureValue(value.procedure(), type);
  }

  /** The procedure around a scope's names; null at the level of a module. */
  @Nullable Procedure ownerOf(Scope scope) {
    Symbol.Declared owner = scope.owner();
    return owner != null
            && of(owner, owner.declaration().name().span())
                instanceof Meaning.OfValue(Term.ProcedureValue value)
        ? value.procedure()
        : null;
  }

  List<Variable> parametersOf(Procedure procedure) {
    return parameters.computeIfAbsent(
        procedure,
        _ ->
            procedure.signature().parameters().stream()
                .map(
                    formal ->
                        new Variable(formal.name(), formal.type(), procedure, formal.byReference()))
                .toList());
  }
}
