package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.options.COptions;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Declarator;
import dev.opwright.c.syntax.Specifiers;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Traits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins the declarations that mean one function or variable. */
final class Linking {
  private final Context context;
  private final Map<String, Symbol> linked = new LinkedHashMap<>();
  private final Set<Symbol> implicit = new HashSet<>();

  /** The functions that some declaration makes this file define for others too. */
  private final Set<Symbol> provided = new HashSet<>();

  Linking(Context context) {
    this.context = context;
  }

  /** Whether a name means a function that some other file defines. */
  boolean isForeign(String name) {
    return context.names.find(name) instanceof Binding.Entity(_, Symbol symbol)
        && symbol.type.isFunction()
        && symbol.storage == Symbol.Storage.EXTERNAL
        && !symbol.defined;
  }

  /** The type that earlier declarations give a name, if any. */
  @Nullable CType earlierType(String name) {
    return linked.get(name) instanceof Symbol symbol ? symbol.type : null;
  }

  void declareImplicitly(Token name) {
    Symbol symbol = linked.get(name.text());
    if (symbol == null) {
      context.reporter.warn(
          Warning.IMPLICIT_FUNCTION_DECLARATION,
          name,
          name.quoted() + " is called without a declaration",
          context.reporter.remedy(name.text(), context.names.names()));
      symbol =
          context.options.has(COptions.Flag.NO_BUILTIN)
              ? null
              : context.calls.library.function(name, name.text());
      if (symbol == null) {
        symbol =
            new Symbol(
                name.text(),
                name,
                CType.of(new Shape.Signature(context.types.integer, List.of(), false, false)),
                Symbol.Storage.EXTERNAL);
      }
      implicit.add(symbol);
      linked.put(name.text(), symbol);
      context.statics.add(symbol);
    }
    context.names.declare(name.text(), new Binding.Entity(name, symbol));
  }

  /** Declares a function, a variable of the file, or one that is {@code extern}. */
  Symbol declare(Specifiers specifiers, Declarator declarator, CType type, Traits traits) {
    Token name = declarator.at();
    Symbol.Storage storage =
        specifiers.has(Kind.STATIC) || specifiers.has(Kind.CONSTEXPR)
            ? Symbol.Storage.INTERNAL
            : Symbol.Storage.EXTERNAL;
    Symbol symbol = linked.get(name.text());
    if (symbol == null
        || !joins(symbol, name, type, storage, specifiers.has(Kind.EXTERN) || type.isFunction())) {
      symbol = new Symbol(name.text(), name, type, storage);
      linked.put(name.text(), symbol);
      context.statics.add(symbol);
    }
    if (context.names.findHere(name.text()) instanceof Binding.Entity(_, Symbol earlier)
        && earlier.storage.compareTo(Symbol.Storage.INTERNAL) >= 0) {
      context.names.declare(name.text(), new Binding.Entity(name, symbol));
    } else {
      context.declare(new Binding.Entity(name, symbol));
    }
    if (traits.section != null
        && symbol.traits.section != null
        && !traits.section.equals(symbol.traits.section)) {
      context.reporter.conflict(
          CCode.DUPLICATE,
          name,
          name.quoted() + " is already in the section " + symbol.traits.section,
          symbol.at);
    }
    symbol.traits.add(traits);
    if (!declarator.assemblyName().isEmpty()) {
      symbol.assemblyName = context.literals.text(declarator.assemblyName());
    }
    if (type.isFunction()) {
      symbol.inline |= specifiers.has(Kind.INLINE);
      if (context.inFileScope() && (!specifiers.has(Kind.INLINE) || specifiers.has(Kind.EXTERN))) {
        provided.add(symbol);
      }
      if (symbol.storage == Symbol.Storage.EXTERNAL
          && !context.options.has(COptions.Flag.NO_BUILTIN)) {
        Library.addTraits(symbol);
      }
    }
    return symbol;
  }

  /** Whether a declaration means an earlier symbol, whose type it then completes. */
  private boolean joins(
      Symbol symbol, Token name, CType type, Symbol.Storage storage, boolean inherits) {
    boolean guessed = implicit.remove(symbol);
    boolean same = context.compatibility.same(symbol.type, type);
    if (guessed
        && !same
        && type.shape() instanceof Shape.Signature signature
        && (signature.result().isVoid() || Library.has(symbol.name))) {
      symbol.type = type;
    } else if (!same) {
      context.reporter.conflict(
          CCode.DUPLICATE,
          name,
          name.quoted()
              + " has type "
              + type.quoted()
              + " here, but "
              + (guessed ? "an earlier call took it to be " : "was declared as ")
              + symbol.type.quoted(),
          symbol.at);
      return false;
    }
    if (storage != symbol.storage && !(inherits && storage == Symbol.Storage.EXTERNAL)) {
      context.reporter.conflict(
          CCode.DUPLICATE,
          name,
          name.quoted()
              + (storage == Symbol.Storage.INTERNAL
                  ? " is `static` here, but was not before"
                  : " was `static` before, but is not here"),
          symbol.at);
      return false;
    }
    symbol.type = symbol.type.isError() ? type : context.compatibility.composite(symbol.type, type);
    return true;
  }

  /** Settles what only the end of the file can tell. */
  void finish(List<Token> weakNames) {
    for (Token name : weakNames) {
      if (linked.get(name.text()) instanceof Symbol symbol) {
        symbol.traits.flags.add(Traits.Flag.WEAK);
      }
    }
    var byLabel = new HashMap<String, Symbol>();
    for (Symbol symbol : linked.values()) {
      boolean gnu = context.options.gnuInline() || symbol.has(Traits.Flag.GNU_INLINE);
      symbol.inlineOnly =
          symbol.storage == Symbol.Storage.EXTERNAL
              && symbol.body != null
              && (gnu ? symbol.inlineOnly : !provided.contains(symbol));
      if ((symbol.defined || symbol.traits.alias != null)
          && !symbol.inlineOnly
          && byLabel.put(symbol.label(), symbol) instanceof Symbol other) {
        context.reporter.conflict(
            CCode.DUPLICATE,
            symbol.at,
            "the symbol `" + symbol.label() + "` is already defined",
            other.at);
      }
    }
    for (Symbol symbol : linked.values()) {
      if (symbol.traits.alias != null) {
        checkAlias(symbol, symbol.traits.alias, byLabel);
      }
    }
    for (Symbol symbol : linked.values()) {
      finish(symbol);
    }
  }

  private void checkAlias(Symbol symbol, String name, Map<String, Symbol> defined) {
    Symbol target = defined.get(name);
    if (target != null) {
      context.usage.named(target, symbol.at);
    }
    for (int steps = 0; target != null && target.traits.alias != null; steps++) {
      target = steps < 100 ? defined.get(target.traits.alias) : null;
    }
    if (symbol.body != null || symbol.initializer != null) {
      context.reporter.error(
          CCode.BAD_DECLARATION, symbol.at, "an alias cannot have a definition of its own");
    } else if (target == null && !symbol.has(Traits.Flag.WEAKREF)) {
      context.reporter.error(
          CCode.UNDECLARED,
          symbol.at,
          "this file does not define `" + name + "`, so it cannot give it an alias");
    }
  }

  private void finish(Symbol symbol) {
    CType type = symbol.type;
    if (symbol.defined && !type.isFunction() && !type.isComplete()) {
      symbol.type =
          type.isArray()
              ? CType.array(type.target(), 1, null)
              : context.conversions.incomplete(symbol.at, type).type();
    }
    if (symbol.storage != Symbol.Storage.INTERNAL) {
      return;
    }
    if (symbol.has(Traits.Flag.WEAK)) {
      context.reporter.error(CCode.BAD_DECLARATION, symbol.at, "what is `static` cannot be weak");
    }
    if (!symbol.defined && symbol.traits.alias == null && context.usage.isMentioned(symbol)) {
      context.reporter.warn(
          Warning.UNDEFINED_INTERNAL,
          symbol.at,
          "`" + symbol.name + "` is `static` and is used, but is never defined");
    }
    context.usage.finish(symbol, false);
  }
}
