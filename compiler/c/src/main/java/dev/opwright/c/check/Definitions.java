package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Declaration;
import dev.opwright.c.syntax.Declarator;
import dev.opwright.c.syntax.Scopes;
import dev.opwright.c.syntax.Specifiers;
import dev.opwright.c.syntax.TypeName;
import dev.opwright.c.tree.Action;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;

/** Checks the definition of one function. */
final class Definitions {
  private final Context context;
  private final Declaration.FunctionDefinition definition;
  private final Token name;

  /** The parameters as the body sees them. */
  private final List<Symbol> parameters = new ArrayList<>();

  private final List<Term> lengths = new ArrayList<>();

  private Definitions(Context context, Declaration.FunctionDefinition definition) {
    this.context = context;
    this.definition = definition;
    this.name = definition.declarator().at();
  }

  static void check(Declaration.FunctionDefinition definition, Context context) {
    new Definitions(context, definition).check();
  }

  private void check() {
    Specifiers specifiers = definition.specifiers();
    Declarator declarator = definition.declarator();
    context.declarations.checkStorage(specifiers);
    Traits traits = context.attributes.read(specifiers, declarator);
    TypeBuilder.Derived derived =
        context.typeBuilder.derive(context.typeBuilder.base(specifiers, false), declarator, traits);
    if (!(derived.type().shape() instanceof Shape.Signature written)) {
      return;
    }
    List<Token> oldNames = Objects.requireNonNull(declarator.function()).names();
    // A definition in the old style takes its arguments as an earlier prototype says.
    Shape.Signature signature =
        !oldNames.isEmpty()
                && context.linking.earlierType(name.text()) instanceof CType earlier
                && earlier.shape() instanceof Shape.Signature full
                && full.prototyped()
            ? new Shape.Signature(written.result(), full.parameters(), full.variadic(), true)
            : written;
    Symbol symbol =
        context.declarations.function(specifiers, declarator, CType.of(signature), traits);
    if (symbol.defined && !symbol.inlineOnly) {
      context.reporter.conflict(
          CCode.DUPLICATE, name, name.quoted() + " is already defined", symbol.at);
    }
    symbol.at = name;
    symbol.defined = true;
    symbol.inlineOnly = specifiers.has(Kind.EXTERN) && specifiers.has(Kind.INLINE);
    if (!signature.result().isComplete() && !signature.result().isVoid()) {
      context.conversions.incomplete(name, signature.result());
    }
    context.openScope();
    var statements = new Statements(context, symbol, signature);
    context.function = statements;
    reopen(derived.parameters());
    declareOldStyle(oldNames);
    var code = new ArrayList<Action>();
    List<Symbol> arriving = oldNames.isEmpty() ? parameters : convertOldStyle(signature, code);
    if (symbol.type.shape() instanceof Shape.Signature known
        && known.prototyped()
        && known.parameters().size() != parameters.size()) {
      context.reporter.error(
          CCode.DUPLICATE,
          name,
          name.quoted()
              + " has "
              + parameters.size()
              + " parameters here, but was declared as "
              + symbol.type.quoted());
    }
    lengths.forEach(length -> code.add(new Action.Evaluate(length.at(), length)));
    int errors = context.reporter.errorCount();
    code.add(statements.body(definition.body()));
    symbol.body =
        new Symbol.Body(
            arriving,
            new Action.Group(code),
            statements.jumps.addressed,
            statements.returnsTwice,
            definition.body().end());
    context.function = null;
    finish(symbol, signature, symbol.body, context.reporter.errorCount() == errors);
  }

  private void reopen(TypeBuilder.Parameters scope) {
    for (Scopes.Entry<Binding> entry : scope.names()) {
      context.names.declare(entry.name(), entry.value());
    }
    for (Scopes.Entry<Shape> entry : scope.tags()) {
      context.tags.declare(entry.name(), entry.value());
    }
    lengths.addAll(scope.lengths());
    scope.symbols().forEach(this::addParameter);
    for (TypeName parameter :
        Objects.requireNonNull(definition.declarator().function()).parameters()) {
      for (Declarator.Step step : parameter.declarator().steps()) {
        if (step instanceof Declarator.ArrayStep array && array.isStar()) {
          context.reporter.error(CCode.BAD_TYPE, array.at(), "only a prototype may have `[*]`");
        }
      }
    }
  }

  private void addParameter(Symbol parameter) {
    if (!parameter.type.isComplete()) {
      parameter.type = context.conversions.incomplete(parameter.at, parameter.type).type();
    }
    parameters.add(parameter);
  }

  private void declareOldStyle(List<Token> names) {
    int mark = context.lengthMark();
    var declared = new LinkedHashMap<String, Symbol>();
    for (Declaration.Names group : definition.parameters()) {
      CType base = context.typeBuilder.base(group.specifiers(), false);
      for (Declaration.Item item : group.items()) {
        declared.put(
            item.declarator().at().text(),
            context.typeBuilder.parameter(group.specifiers(), base, item.declarator()));
        if (item.initial() != null) {
          context.reporter.error(
              CCode.BAD_DECLARATION, item.initial().at(), "a parameter cannot have an initialiser");
        }
      }
    }
    lengths.addAll(context.takeLengths(mark));
    for (Token each : names) {
      Symbol parameter = declared.remove(each.text());
      if (parameter == null) {
        context.reporter.warn(
            Warning.IMPLICIT_INT, each, each.quoted() + " is given no type, so it is `int`");
        parameter = new Symbol(each.text(), each, context.types.integer, Symbol.Storage.AUTOMATIC);
        context.declare(new Binding.Entity(each, parameter));
      }
      addParameter(parameter);
    }
    for (Symbol other : declared.values()) {
      context.reporter.error(
          CCode.UNDECLARED,
          other.at,
          other.at.quoted() + " is not a parameter of " + name.quoted());
    }
  }

  /** Without a prototype, the arguments arrive promoted. */
  private List<Symbol> convertOldStyle(Shape.Signature signature, List<Action> code) {
    var arriving = new ArrayList<Symbol>();
    for (Symbol parameter : parameters) {
      CType promoted = context.types.promotedArgument(parameter.type.unqualified());
      CType type =
          arriving.size() < signature.parameters().size()
              ? signature.parameters().get(arriving.size())
              : promoted;
      if (!context.compatibility.sameUnqualified(type, promoted)
          && !context.compatibility.sameUnqualified(type, parameter.type)) {
        type =
            context
                .error(
                    CCode.DUPLICATE,
                    parameter.at,
                    parameter.at.quoted() + " has type " + type.quoted() + " in the prototype")
                .type();
      }
      Term.Name argument = context.temporary(parameter.at, type);
      arriving.add(argument.symbol());
      code.add(
          new Action.Initialize(
              parameter.at, parameter, Initializers.of(parameter, argument, context)));
    }
    return arriving;
  }

  private void finish(Symbol symbol, Shape.Signature signature, Symbol.Body body, boolean sound) {
    var isParameter = new HashSet<>(parameters);
    boolean naked = symbol.has(Traits.Flag.NAKED);
    for (Scopes.Entry<Binding> entry : context.closeScope()) {
      if (entry.value() instanceof Binding.Entity(_, Symbol local)
          && local.storage.compareTo(Symbol.Storage.LOCAL) <= 0
          && !naked) {
        context.usage.finish(local, isParameter.contains(local));
      }
    }
    if (sound
        && !signature.result().isVoid()
        && !naked
        && !symbol.name.equals("main")
        && context.reporter.gives(Warning.RETURN_TYPE, body.end())
        && Reachability.reachesEnd(body.code())) {
      context.reporter.warn(
          Warning.RETURN_TYPE,
          body.end(),
          name.quoted() + " can reach its end without returning a value");
    }
  }
}
