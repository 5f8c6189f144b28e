package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Declarator;
import dev.opwright.c.syntax.Scopes;
import dev.opwright.c.syntax.Specifiers;
import dev.opwright.c.syntax.TypeName;
import dev.opwright.c.syntax.TypeOrExpression;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Builds types from specifiers and declarators. */
final class TypeBuilder {
  /**
   * The scope of a function's parameters, to be opened again for its body.
   *
   * @param lengths compute the lengths of the arrays in their types
   */
  record Parameters(
      List<Symbol> symbols,
      List<Scopes.Entry<Binding>> names,
      List<Scopes.Entry<Shape>> tags,
      List<Term> lengths) {
    static final Parameters NONE = new Parameters(List.of(), List.of(), List.of(), List.of());
  }

  /** A type and, if it is written as a function, the parameters. */
  record Derived(CType type, Parameters parameters) {}

  private final Context context;
  private final Tags tags;

  /** Above zero among the parameters of a function. */
  private int inPrototype;

  TypeBuilder(Context context) {
    this.context = context;
    this.tags = new Tags(context);
  }

  /** The lengths of its arrays wait in the context. */
  CType typeName(TypeName name) {
    Specifiers specifiers = name.specifiers();
    if (!specifiers.storage().isEmpty()) {
      context.reporter.error(
          CCode.BAD_DECLARATION,
          specifiers.storage().getFirst(),
          specifiers.storage().getFirst().quoted() + " cannot be part of a type");
    }
    Traits traits = context.attributes.read(specifiers, name.declarator());
    CType type = derive(base(specifiers, false), name.declarator(), traits).type();
    return traits.alignment == 0
        ? type
        : new CType(type.shape(), type.qualifiers(), traits.alignment, type.alias());
  }

  CType unevaluated(TypeName name) {
    int mark = context.lengthMark();
    CType type = typeName(name);
    context.takeLengths(mark);
    return type;
  }

  /** With {@code alone}, no declarator follows, so that {@code struct s;} declares a new tag. */
  CType base(Specifiers specifiers, boolean alone) {
    CType type =
        switch (specifiers.named()) {
          case null -> basic(specifiers);
          case Specifiers.TypedefName(Token at) ->
              context.names.find(at.text()) instanceof Binding.Typedef typedef
                  ? typedef.type()
                  : error(at, at.quoted() + " is not a type here");
          case Specifiers.Members members -> tags.structure(members, alone);
          case Specifiers.Enumerators enumerators -> tags.enumeration(enumerators);
          case Specifiers.TypeOf typeOf -> typeOf(typeOf);
        };
    return qualified(type, specifiers.qualifiers());
  }

  private CType error(Token at, String message) {
    return context.error(CCode.BAD_TYPE, at, message).type();
  }

  private CType basic(Specifiers specifiers) {
    List<Token> words = specifiers.words();
    if (words.isEmpty()) {
      context.reporter.warn(
          Warning.IMPLICIT_INT, specifiers.at(), "no type is given, so it is `int`");
    }
    CType type = context.types.named(words);
    return type != null
        ? type
        : error(
            words.getLast(),
            "`"
                + words.stream().limit(8).map(Token::text).collect(Collectors.joining(" "))
                + "` is not a type here");
  }

  private CType typeOf(Specifiers.TypeOf typeOf) {
    CType type;
    if (typeOf.operand() instanceof TypeOrExpression.Of of) {
      Term operand = context.expressions.unevaluated(of.expression());
      type = operand.type();
      if (type.isVariablyModified()) {
        context.addLength(context.conversions.value(operand));
      }
    } else {
      type = typeName((TypeName) typeOf.operand());
    }
    return typeOf.at().is(Kind.ATOMIC)
        ? qualified(type, List.of(typeOf.at()))
        : typeOf.at().is(Kind.TYPEOF) ? type : type.unqualified();
  }

  CType qualified(CType type, List<Token> qualifiers) {
    int bits = 0;
    for (Token qualifier : qualifiers) {
      switch (qualifier.kind()) {
        case CONST -> bits |= CType.CONST;
        case VOLATILE -> bits |= CType.VOLATILE;
        case RESTRICT -> {
          bits |= CType.RESTRICT;
          if (!type.isPointer() && !type.isArray() && !type.isError()) {
            error(qualifier, "only a pointer can be `restrict`");
          }
        }
        case ATOMIC -> {
          if (Atomics.supports(type)) {
            bits |= CType.ATOMIC;
          } else if (!type.isError()) {
            context.reporter.error(
                CCode.UNSUPPORTED,
                qualifier,
                "only numbers and pointers of at most 8 bytes can be _Atomic");
          }
        }
        default -> {}
      }
    }
    return type.isFunction() ? type : type.with(bits);
  }

  Derived derive(CType base, Declarator declarator, Traits traits) {
    CType type = base;
    Parameters parameters = Parameters.NONE;
    for (Declarator.Step step : declarator.steps()) {
      if (step instanceof Declarator.PointerStep pointer) {
        type =
            type.isError() ? type : qualified(context.types.pointerTo(type), pointer.qualifiers());
      } else if (step instanceof Declarator.ArrayStep array) {
        type = array(type, array);
      } else if (step instanceof Declarator.FunctionStep function) {
        parameters = parameters(function);
        type = function(type, function, parameters);
      }
    }
    if (traits.mode != 0) {
      type =
          type.isInteger()
              ? context.types.ofWidth(traits.mode, type.isSigned()).with(type.qualifiers())
              : error(declarator.at(), "only an integer can have a `mode`");
    }
    return new Derived(type, parameters);
  }

  private CType array(CType element, Declarator.ArrayStep step) {
    Token at = step.at();
    Term length = step.length() == null ? null : context.expressions.value(step.length());
    if (element.isError() || length != null && length.type().isError()) {
      return CType.ERROR;
    }
    if (!element.isComplete()) {
      return error(
          at,
          "an array cannot hold "
              + element.quoted()
              + (element.isFunction() ? "" : ", which is incomplete"));
    }
    if (element.size() % element.alignment() != 0) {
      return error(at, "the size of " + element.quoted() + " is no multiple of its alignment");
    }
    if (inPrototype == 0 && !step.qualifiers().isEmpty()) {
      return error(
          at,
          "only a parameter may have "
              + step.qualifiers().getFirst().quoted()
              + " in its brackets");
    }
    if (length == null) {
      return CType.array(
          element, -1, step.isStar() ? context.temporary(at, context.types.size).symbol() : null);
    }
    if (!length.type().isInteger()) {
      return error(length.at(), "a length is an integer, not " + length.type().quoted());
    }
    boolean mayVary = context.function != null || inPrototype > 0;
    if ((mayVary ? length : StaticValues.of(length)) instanceof Term.Whole whole) {
      return whole.value() < 0 && whole.type().isSigned()
          ? error(length.at(), "the length is negative: " + whole.value())
          : sized(at, element, whole.value());
    }
    if (!mayVary) {
      return context
          .error(CCode.NOT_CONSTANT, length.at(), "outside a function, a length must be constant")
          .type();
    }
    context.reporter.warn(Warning.VLA, at, "this array has a variable length");
    Term.Name count = context.temporary(at, context.types.size);
    context.addLength(
        new Term.Assign(
            count.type(), at, count, context.conversions.convert(length, count.type())));
    return CType.array(element, -1, count.symbol());
  }

  CType sized(Token at, CType element, long length) {
    if (length < 0 || length > context.types.maxSize() / Math.max(1, element.size())) {
      return context
          .error(
              CCode.TOO_LARGE,
              at,
              "this array is too large: the most is " + context.types.maxSize() + " bytes")
          .type();
    }
    return CType.array(element, length, null);
  }

  private Parameters parameters(Declarator.FunctionStep step) {
    int mark = context.lengthMark();
    context.openScope();
    inPrototype++;
    var symbols = new ArrayList<Symbol>();
    for (TypeName parameter : step.parameters()) {
      Symbol symbol =
          parameter(
              parameter.specifiers(), base(parameter.specifiers(), false), parameter.declarator());
      if (!symbol.type.isVoid()) {
        symbols.add(symbol);
      } else if (step.parameters().size() > 1
          || step.variadic()
          || parameter.declarator().isNamed()) {
        symbol.type = error(parameter.specifiers().at(), "a parameter cannot have type `void`");
        symbols.add(symbol);
      }
    }
    inPrototype--;
    List<Scopes.Entry<Shape>> ownTags = context.tags.close();
    if (!ownTags.isEmpty()) {
      context.reporter.warn(
          Warning.VISIBILITY,
          step.at(),
          "`"
              + ownTags.getFirst().value()
              + "` is first declared among these parameters, so it differs from any outside",
          "declare it before the function");
    }
    return new Parameters(symbols, context.names.close(), ownTags, context.takeLengths(mark));
  }

  /** Declares a parameter. One that is written as an array or a function is a pointer. */
  Symbol parameter(Specifiers specifiers, CType base, Declarator declarator) {
    for (Token storage : specifiers.storage()) {
      if (!storage.is(Kind.REGISTER)) {
        context.reporter.error(
            CCode.BAD_DECLARATION, storage, "a parameter cannot be " + storage.quoted());
      }
    }
    Traits traits = context.attributes.read(specifiers, declarator);
    CType written = derive(base, declarator, traits).type();
    CType type =
        written.isFunction() || written.isArray()
            ? context.types.pointerTo(written.isArray() ? written.target() : written)
            : written;
    if (!declarator.steps().isEmpty()
        && declarator.steps().getLast() instanceof Declarator.ArrayStep array) {
      type = qualified(type, array.qualifiers());
    }
    var symbol =
        new Symbol(
            declarator.isNamed() ? declarator.at().text() : "",
            declarator.at(),
            type,
            Symbol.Storage.AUTOMATIC);
    context.attributes.checkAlignas(traits, declarator.at(), type, false);
    symbol.traits.add(traits);
    symbol.register = specifiers.has(Kind.REGISTER);
    symbol.writtenAsArray = written.isArray();
    if (declarator.isNamed()) {
      context.declare(new Binding.Entity(declarator.at(), symbol));
    }
    return symbol;
  }

  private CType function(CType result, Declarator.FunctionStep step, Parameters parameters) {
    var types = new ArrayList<CType>(parameters.symbols().size());
    for (Symbol parameter : parameters.symbols()) {
      types.add(parameter.type.unqualified());
    }
    CType returned =
        result.isArray() || result.isFunction()
            ? error(step.at(), "a function cannot return " + result.quoted())
            : result.unqualified();
    boolean prototyped =
        !step.parameters().isEmpty()
            || step.variadic()
            || step.names().isEmpty() && context.options.standard().isC23();
    return CType.of(new Shape.Signature(returned, types, step.variadic(), prototyped));
  }
}
