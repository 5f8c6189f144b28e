package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Declaration;
import dev.opwright.c.syntax.Declarator;
import dev.opwright.c.syntax.Expression;
import dev.opwright.c.syntax.Specifiers;
import dev.opwright.c.tree.Action;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Initializer;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import dev.opwright.diagnostics.FileCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the declarations of types and variables, and of functions without their bodies. */
final class Declarations {
  private static final long MAX_OBJECT = Integer.MAX_VALUE;
  private static final int MAX_DERIVATIONS = 1000;

  private final Context context;

  Declarations(Context context) {
    this.context = context;
  }

  void assertion(Declaration.StaticAssertion assertion) {
    Term.Whole test = context.expressions.constant(assertion.test(), "a static assertion");
    if (test != null && test.value() == 0) {
      context.reporter.error(
          CCode.REQUESTED,
          assertion.at(),
          "this static assertion fails"
              + (assertion.message().isEmpty()
                  ? ""
                  : ": " + context.literals.text(assertion.message())));
    }
  }

  private void error(Token at, String message) {
    context.reporter.error(CCode.BAD_DECLARATION, at, message);
  }

  /** Within a function, adds to {@code code} what has to run. */
  void declare(Declaration.Names names, List<Action> code) {
    Specifiers specifiers = names.specifiers();
    checkStorage(specifiers);
    int mark = context.lengthMark();
    boolean infers =
        specifiers.words().size() == 1
            ? specifiers.words().getFirst().is(Kind.AUTO_TYPE)
            : !specifiers.namesType()
                && specifiers.has(Kind.AUTO)
                && context.options.standard().isC23();
    CType base =
        infers ? CType.ERROR : context.typeBuilder.base(specifiers, names.items().isEmpty());
    if (names.items().isEmpty()) {
      checkEmpty(specifiers);
    }
    for (Declaration.Item item : names.items()) {
      Declarator declarator = item.declarator();
      Traits traits = context.attributes.read(specifiers, declarator);
      Term inferred = infers ? inferredValue(item) : null;
      CType type =
          inferred != null
              ? context.typeBuilder.qualified(inferred.type(), specifiers.qualifiers())
              : context.typeBuilder.derive(base, declarator, traits).type();
      for (Term length : context.takeLengths(mark)) {
        code.add(new Action.Evaluate(length.at(), length));
      }
      context.attributes.checkAlignas(
          traits,
          declarator.at(),
          type,
          !specifiers.has(Kind.TYPEDEF) && !specifiers.has(Kind.REGISTER) && !type.isFunction());
      if (declarator.function() instanceof Declarator.FunctionStep function
          && !function.names().isEmpty()) {
        Token first = function.names().getFirst();
        context.reporter.warn(
            Warning.IMPLICIT_INT,
            first,
            first.quoted() + " is not a type, so this declares no parameters",
            context.reporter.remedy(first.text(), context.names.names()));
      }
      if (traits.has(Traits.Flag.PACKED)) {
        ignoredPacking(declarator.at());
      }
      if (item.initial() != null && (specifiers.has(Kind.TYPEDEF) || type.isFunction())) {
        error(declarator.at(), "only a variable can have an initialiser");
      }
      if (specifiers.has(Kind.TYPEDEF)) {
        typedef(declarator.at(), type, traits);
      } else if (type.isFunction()) {
        function(specifiers, declarator, type, traits);
      } else {
        variable(
            specifiers,
            item,
            specifiers.has(Kind.CONSTEXPR) ? type.with(CType.CONST) : type,
            traits,
            inferred,
            code);
      }
    }
  }

  private void ignoredPacking(Token at) {
    context.reporter.warn(
        Warning.ATTRIBUTES,
        at,
        "`packed` does nothing here",
        "put it after `struct`, or after the closing brace");
  }

  private void checkEmpty(Specifiers specifiers) {
    if (context.attributes.read(specifiers.attributes(), new Traits()).has(Traits.Flag.PACKED)) {
      ignoredPacking(specifiers.at());
    }
    if (!(specifiers.named() instanceof Specifiers.Enumerators
        || specifiers.named() instanceof Specifiers.Members members && members.tag() != null)) {
      context.reporter.warn(Warning.MISSING_DECLARATIONS, specifiers.at(), "this declares nothing");
    }
  }

  void checkStorage(Specifiers specifiers) {
    Token first = null;
    for (Token token : specifiers.storage()) {
      if (!token.is(Kind.INLINE)
          && !token.is(Kind.THREAD_LOCAL)
          && !token.is(Kind.CONSTEXPR)
          && !(token.is(Kind.AUTO) && !specifiers.namesType())) {
        if (first != null) {
          error(token, token.quoted() + " cannot go with " + first.quoted());
        }
        first = token;
      }
    }
  }

  private Term inferredValue(Declaration.Item item) {
    if (item.initial() instanceof Expression expression && item.declarator().steps().isEmpty()) {
      return context.expressions.value(expression);
    }
    return context.error(
        CCode.BAD_DECLARATION,
        item.declarator().at(),
        "a type is inferred only for a plain name with a value");
  }

  private void typedef(Token name, CType type, Traits traits) {
    int depth = 0;
    for (CType inner = type; inner.isPointer() || inner.isArray(); inner = inner.target()) {
      if (++depth > MAX_DERIVATIONS) {
        throw context.reporter.fatal(
            FileCode.TOO_DEEP, name, "this type is nested over " + MAX_DERIVATIONS + " deep", null);
      }
    }
    var binding =
        new Binding.Typedef(
            name,
            new CType(
                type.shape(),
                type.qualifiers(),
                traits.alignment != 0 ? traits.alignment : type.aligned(),
                name.text()));
    if (context.names.findHere(name.text()) instanceof Binding.Typedef earlier
        && context.compatibility.same(earlier.type(), type)
        && !type.isVariablyModified()) {
      return;
    }
    context.declare(binding);
    if (type.isVariablyModified() && context.function != null) {
      context.function.jumps.guard(name, null, null);
    }
  }

  Symbol function(Specifiers specifiers, Declarator declarator, CType type, Traits traits) {
    for (Token token : specifiers.storage()) {
      if (!token.is(Kind.EXTERN)
          && !token.is(Kind.INLINE)
          && !(token.is(Kind.STATIC) && context.inFileScope())) {
        error(token, "a function cannot be " + token.quoted() + " here");
      }
    }
    if (traits.cleanup != null) {
      error(declarator.at(), "only a local variable can have a `cleanup`");
    }
    if (traits.has(Traits.Flag.INTERRUPT)
        && type.shape() instanceof Shape.Signature handler
        && !(handler.result().isVoid() && handler.parameters().isEmpty())) {
      error(declarator.at(), "an interrupt handler has no parameters and no result");
    }
    return context.linking.declare(specifiers, declarator, type, traits);
  }

  private void variable(
      Specifiers specifiers,
      Declaration.Item item,
      CType declared,
      Traits traits,
      @Nullable Term inferred,
      List<Action> code) {
    Token name = item.declarator().at();
    boolean linked = context.inFileScope() || specifiers.has(Kind.EXTERN);
    boolean isStatic = linked || specifiers.has(Kind.STATIC);
    CType type =
        checkVariable(specifiers, item, declared, traits, isStatic) ? declared : CType.ERROR;
    Symbol symbol =
        linked
            ? context.linking.declare(specifiers, item.declarator(), type, traits)
            : local(specifiers, item.declarator(), type, traits);
    boolean defines = item.initial() != null || !specifiers.has(Kind.EXTERN);
    symbol.defined |= isStatic && defines && traits.alias == null;
    Initializer contents = null;
    if (item.initial() != null && !type.isVariableLength()) {
      if (symbol.initializer != null) {
        context.reporter.conflict(
            CCode.DUPLICATE, name, name.quoted() + " is already defined", symbol.at);
      }
      symbol.at = name;
      contents =
          inferred != null
              ? Initializers.of(symbol, inferred, context)
              : Initializers.check(symbol, item.initial(), context);
    }
    if (defines
        && Math.max(symbol.type.size(), contents == null ? 0 : contents.size()) > MAX_OBJECT) {
      context.reporter.error(CCode.TOO_LARGE, name, "a variable must be smaller than 2 GiB");
    }
    if (contents != null) {
      keep(symbol, contents, specifiers.has(Kind.CONSTEXPR));
    }
    if (context.function != null && !linked) {
      start(symbol, contents, context.function, code);
    }
  }

  /** Keeps the contents of a static variable, and the value of a constant. */
  private void keep(Symbol symbol, Initializer contents, boolean isConstexpr) {
    if (symbol.isStatic()) {
      symbol.initializer = contents;
    }
    if (symbol.type.is(CType.CONST) && symbol.type.isScalar() && contents.parts().size() == 1) {
      Initializer.Part part = contents.parts().getFirst();
      Term value = part.value() == null ? null : StaticValues.of(part.value());
      if (value != null) {
        symbol.initializer = new Initializer(contents.size(), List.of(part.with(0, value)), false);
      }
      if (isConstexpr && value != null && value.isConstant()) {
        context.constants.put(symbol, value);
      } else if (isConstexpr && !symbol.isStatic()) {
        context.reporter.error(
            CCode.NOT_CONSTANT, symbol.at, "the value of a `constexpr` must be constant");
      }
    }
  }

  /** Tells whether the variable can have its type. */
  private boolean checkVariable(
      Specifiers specifiers, Declaration.Item item, CType type, Traits traits, boolean isStatic) {
    Token name = item.declarator().at();
    boolean isExtern = specifiers.has(Kind.EXTERN);
    if (specifiers.has(Kind.INLINE)
        || traits.has(Traits.Flag.NORETURN) && !type.isPointer()
        || traits.constructor != null
        || traits.destructor != null
        || traits.has(Traits.Flag.INTERRUPT)
        || traits.has(Traits.Flag.NAKED)) {
      error(
          name,
          name.quoted() + " is a variable, but is declared with what only a function can have");
    } else if (context.inFileScope() && specifiers.has(Kind.REGISTER)) {
      context.reporter.error(
          CCode.UNSUPPORTED, name, "a `register` variable outside a function is not supported");
    } else if (context.inFileScope() && specifiers.has(Kind.AUTO) && specifiers.namesType()) {
      error(name, "only a local variable can be `auto`");
    } else if (!isStatic
        && (specifiers.has(Kind.THREAD_LOCAL)
            || traits.section != null
            || traits.alias != null
            || traits.has(Traits.Flag.WEAK))) {
      error(name, "only a static variable can be thread-local, weak, an alias or in a section");
    } else if (isStatic && traits.cleanup != null) {
      error(name, "only a local variable can have a `cleanup`");
    } else if (isExtern && item.initial() != null && !context.inFileScope()) {
      error(name, "an `extern` variable cannot be initialised inside a function");
    } else if (specifiers.has(Kind.CONSTEXPR) && item.initial() == null) {
      error(name, "a `constexpr` needs a value");
    }
    String problem = null;
    if (isStatic && type.isVariableLength() || isExtern && type.isVariablyModified()) {
      problem = "a static array must have a constant length";
    } else if (type.isVariableLength() && item.initial() != null) {
      problem = "an array of variable length cannot have an initialiser";
    } else if (!type.isComplete()
        && (item.initial() != null
            ? !type.isArray()
            : !isExtern && (!context.inFileScope() || type.isVoid()))) {
      problem = name.quoted() + " cannot have type " + type.quoted() + ", which is incomplete";
    }
    if (problem != null) {
      context.reporter.error(CCode.BAD_TYPE, name, problem);
    }
    return problem == null;
  }

  private Symbol local(Specifiers specifiers, Declarator declarator, CType type, Traits traits) {
    Token name = declarator.at();
    var symbol =
        new Symbol(
            name.text(),
            name,
            type,
            specifiers.has(Kind.STATIC) ? Symbol.Storage.LOCAL : Symbol.Storage.AUTOMATIC);
    symbol.traits.add(traits);
    symbol.register = specifiers.has(Kind.REGISTER);
    if (!declarator.assemblyName().isEmpty()) {
      symbol.assemblyName = context.literals.text(declarator.assemblyName());
      if (!symbol.isStatic() && !(symbol.register && type.isScalar())) {
        error(name, "only a number or a pointer that is declared `register` can name its register");
      }
    }
    if (context.names.findHere(name.text()) == null
        && context.names.find(name.text()) instanceof Binding.Entity hidden
        && !hidden.symbol().type.isFunction()) {
      context.reporter.warn(Warning.SHADOW, name, name.quoted() + " hides a variable of that name");
    }
    context.declare(new Binding.Entity(name, symbol));
    if (symbol.isStatic()) {
      context.statics.add(symbol);
    }
    return symbol;
  }

  /** Adds the code that runs where a local variable is declared. */
  private void start(
      Symbol symbol, @Nullable Initializer contents, Statements function, List<Action> code) {
    Token at = symbol.at;
    CType type = symbol.type;
    if (type.isVariablyModified()) {
      function.jumps.guard(at, null, type.isVariableLength() ? symbol : null);
    }
    if (symbol.isStatic()) {
      return;
    }
    if (type.isVariableLength()) {
      code.add(new Action.Allocate(at, symbol, context.operators.sizeOf(at, type)));
    } else if (contents != null) {
      code.add(new Action.Initialize(at, symbol, contents));
    } else if (symbol.assemblyName != null) {
      // It starts with what its register holds, as in `register char *sp asm("sp");`.
      code.add(
          new Action.Assembly(
              at,
              "",
              List.of(
                  new Action.Operand("={" + symbol.assemblyName + "}", new Term.Name(at, symbol))),
              List.of(),
              List.of()));
    } else if (type.isScalar() && !type.is(CType.VOLATILE)) {
      context.usage.unset(symbol);
    }
    if (symbol.traits.cleanup instanceof Symbol cleanup) {
      function.jumps.guard(
          at,
          context.calls.apply(
              at,
              cleanup,
              List.of(context.conversions.address(at, new Term.Name(at, symbol), type))),
          null);
    }
  }
}
