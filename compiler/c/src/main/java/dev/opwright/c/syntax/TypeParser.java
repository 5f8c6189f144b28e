package dev.opwright.c.syntax;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses specifiers, declarators and attributes. */
final class TypeParser {
  /** Whether a declarator has a name. */
  enum Naming {
    REQUIRED,
    OPTIONAL,
    FORBIDDEN
  }

  private enum Role {
    STORAGE,
    QUALIFIER,
    WORD,
    NAMED,
    ATTRIBUTE,
    NONE
  }

  private final Parser parser;
  private final Cursor in;

  TypeParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  private Role role(Token token) {
    return switch (token.kind()) {
      case TYPEDEF, EXTERN, STATIC, AUTO, REGISTER, THREAD_LOCAL, CONSTEXPR, INLINE -> Role.STORAGE;
      case CONST, VOLATILE, RESTRICT, ATOMIC -> Role.QUALIFIER;
      case VOID, BOOL, CHAR, SHORT, INT, LONG, SIGNED, UNSIGNED, FLOAT, DOUBLE, AUTO_TYPE ->
          Role.WORD;
      case STRUCT, UNION, ENUM, TYPEOF, TYPEOF_UNQUAL -> Role.NAMED;
      case ATTRIBUTE, ALIGNAS, NORETURN -> Role.ATTRIBUTE;
      case NAME -> Boolean.TRUE.equals(in.names.find(token.text())) ? Role.NAMED : Role.NONE;
      default -> Role.NONE;
    };
  }

  boolean startsType(Token token) {
    return role(token) != Role.NONE;
  }

  boolean startsDeclaration() {
    return startsType(in.peek()) || in.at(Kind.STATIC_ASSERT) || atUnknownType();
  }

  /** Whether a name that is not declared is used as a type would be. */
  private boolean atUnknownType() {
    return in.at(Kind.NAME)
        && in.names.find(in.peek().text()) == null
        && (in.peek(1).is(Kind.NAME)
            || in.peek(1).is(Kind.STAR)
            || role(in.peek(1)) == Role.QUALIFIER);
  }

  Specifiers specifiers(List<Attribute> before) {
    in.enter();
    Token at = in.peek();
    var storage = new ArrayList<Token>();
    var qualifiers = new ArrayList<Token>();
    var words = new ArrayList<Token>(2);
    var attributes = new ArrayList<>(before);
    Specifiers.Named named = null;
    while (true) {
      boolean typed = named != null || !words.isEmpty();
      Role role =
          atAttribute()
              ? Role.ATTRIBUTE
              : in.at(Kind.ATOMIC) && in.peek(1).is(Kind.LEFT_PAREN) ? Role.NAMED : role(in.peek());
      if (role == Role.NONE && !typed && atUnknownType()) {
        reportUnknownType();
      } else if (role == Role.NONE
          || role == Role.NAMED && typed
          || role == Role.WORD && named != null) {
        in.leave();
        return new Specifiers(at, storage, qualifiers, words, named, attributes);
      } else if (role == Role.NAMED) {
        named = named();
      } else if (role == Role.ATTRIBUTE) {
        attributeSpecifier(attributes);
      } else {
        (role == Role.STORAGE ? storage : role == Role.QUALIFIER ? qualifiers : words)
            .add(in.next());
      }
    }
  }

  /**
   * The name is a type from here on. After any other mistake, its typedef may have been skipped.
   */
  private void reportUnknownType() {
    Token name = in.peek();
    if (!in.hasSkipped) {
      var known =
          new ArrayList<>(
              List.of(
                  "int",
                  "char",
                  "void",
                  "long",
                  "short",
                  "unsigned",
                  "float",
                  "double",
                  "struct",
                  "const",
                  "static",
                  "return"));
      known.addAll(in.names.names());
      in.reporter.error(
          CCode.UNDECLARED,
          name,
          name.quoted() + " is not a type",
          in.reporter.remedy(name.text(), known));
    }
    in.names.declare(name.text(), true);
  }

  private void attributeSpecifier(List<Attribute> into) {
    if (in.at(Kind.NORETURN)) {
      into.add(new Attribute(in.next(), List.of()));
    } else if (in.at(Kind.ALIGNAS)) {
      Token at = in.next();
      TypeOrExpression operand = parenthesizedOperand();
      into.add(
          new Attribute(
              at,
              List.of(
                  operand instanceof TypeOrExpression.Of of
                      ? of.expression()
                      : new Expression.Measure(at, operand))));
    } else {
      into.addAll(attributes());
    }
  }

  private Specifiers.Named named() {
    Token at = in.next();
    return switch (at.kind()) {
      case STRUCT, UNION -> members(at);
      case ENUM -> enumerators(at);
      case NAME -> new Specifiers.TypedefName(at);
      default -> new Specifiers.TypeOf(at, parenthesizedOperand());
    };
  }

  private TypeOrExpression parenthesizedOperand() {
    in.expect(Kind.LEFT_PAREN);
    TypeOrExpression operand = typeOrExpression();
    in.expect(Kind.RIGHT_PAREN);
    return operand;
  }

  TypeOrExpression typeOrExpression() {
    return startsType(in.peek())
        ? typeName()
        : new TypeOrExpression.Of(parser.expressions.expression());
  }

  TypeName typeName() {
    if (!startsType(in.peek())) {
      throw in.expected("a type");
    }
    return new TypeName(specifiers(List.of()), declarator(Naming.FORBIDDEN));
  }

  private Specifiers.Named members(Token keyword) {
    var attributes = new ArrayList<>(attributes());
    Token tag = in.at(Kind.LEFT_BRACE) ? null : in.expect(Kind.NAME);
    if (!in.accept(Kind.LEFT_BRACE)) {
      return new Specifiers.Members(keyword, tag, null, attributes);
    }
    var members = new ArrayList<Declaration>();
    while (!in.at(Kind.RIGHT_BRACE) && !in.at(Kind.END)) {
      Cursor.Checkpoint start = in.checkpoint();
      try {
        if (!in.accept(Kind.SEMICOLON) && !in.accept(Kind.EXTENSION)) {
          members.add(in.at(Kind.STATIC_ASSERT) ? parser.staticAssertion() : member());
        }
      } catch (Cursor.Abandon _) {
        in.recover(start);
      }
    }
    in.expect(Kind.RIGHT_BRACE);
    attributes.addAll(attributes());
    return new Specifiers.Members(keyword, tag, members, attributes);
  }

  private Declaration member() {
    if (!startsDeclaration() && !atAttribute()) {
      throw in.expected("a member's type");
    }
    Specifiers specifiers = specifiers(List.of());
    var items = new ArrayList<Declaration.Item>(1);
    if (!in.at(Kind.SEMICOLON)) {
      do {
        Declarator declarator = declarator(in.at(Kind.COLON) ? Naming.FORBIDDEN : Naming.REQUIRED);
        Expression width = in.accept(Kind.COLON) ? parser.expressions.conditional() : null;
        declarator.attributes().addAll(attributes());
        items.add(new Declaration.Item(declarator, null, width));
      } while (in.accept(Kind.COMMA));
    }
    if (!in.at(Kind.RIGHT_BRACE)) {
      in.expect(Kind.SEMICOLON);
    }
    return new Declaration.Names(specifiers, items);
  }

  private Specifiers.Named enumerators(Token keyword) {
    var attributes = new ArrayList<>(attributes());
    Token tag = in.at(Kind.LEFT_BRACE) || in.at(Kind.COLON) ? null : in.expect(Kind.NAME);
    boolean fixed = in.at(Kind.COLON) && startsType(in.peek(1)) && in.accept(Kind.COLON);
    Specifiers underlying = fixed ? specifiers(List.of()) : null;
    if (tag != null && !in.at(Kind.LEFT_BRACE)) {
      return new Specifiers.Enumerators(keyword, tag, underlying, null, attributes);
    }
    in.expect(Kind.LEFT_BRACE);
    var constants = new ArrayList<Specifiers.Enumerator>();
    do {
      Token name = in.expect(Kind.NAME);
      attributes();
      constants.add(
          new Specifiers.Enumerator(
              name, in.accept(Kind.ASSIGN) ? parser.expressions.conditional() : null));
      in.names.declare(name.text(), false);
    } while (in.accept(Kind.COMMA) && !in.at(Kind.RIGHT_BRACE));
    in.expect(Kind.RIGHT_BRACE);
    attributes.addAll(attributes());
    return new Specifiers.Enumerators(keyword, tag, underlying, constants, attributes);
  }

  Declarator declarator(Naming naming) {
    var steps = new ArrayList<Declarator.Step>();
    var attributes = new ArrayList<Attribute>();
    Token first = in.peek();
    Token name = steps(naming, steps, attributes);
    List<Token> assemblyName = List.of();
    if (naming == Naming.REQUIRED && in.accept(Kind.ASM)) {
      in.expect(Kind.LEFT_PAREN);
      assemblyName = in.strings();
      in.expect(Kind.RIGHT_PAREN);
      attributes.addAll(attributes());
    }
    return new Declarator(
        name == null ? first : name, name != null, steps.reversed(), attributes, assemblyName);
  }

  /** Adds the steps from the name outwards, and gives the name. */
  private @Nullable Token steps(
      Naming naming, List<Declarator.Step> steps, List<Attribute> attributes) {
    in.enter();
    attributes.addAll(attributes());
    Token name = null;
    if (in.at(Kind.STAR)) {
      var pointer = new Declarator.PointerStep(in.next(), new ArrayList<>());
      while (role(in.peek()) == Role.QUALIFIER || atAttribute()) {
        attributes.addAll(attributes());
        if (role(in.peek()) == Role.QUALIFIER) {
          pointer.qualifiers().add(in.next());
        }
      }
      name = steps(naming, steps, attributes);
      steps.add(pointer);
      in.leave();
      return name;
    }
    if (in.at(Kind.LEFT_PAREN) && (naming == Naming.REQUIRED || groups(naming))) {
      in.next();
      name = steps(naming, steps, attributes);
      in.expect(Kind.RIGHT_PAREN);
    } else if (naming == Naming.REQUIRED || naming == Naming.OPTIONAL && in.at(Kind.NAME)) {
      name = in.expect(Kind.NAME);
    }
    int suffixes = 0;
    for (attributes.addAll(attributes());
        in.at(Kind.LEFT_BRACKET) || in.at(Kind.LEFT_PAREN);
        attributes.addAll(attributes())) {
      in.enter();
      suffixes++;
      steps.add(in.at(Kind.LEFT_PAREN) ? function() : array());
    }
    for (int i = 0; i <= suffixes; i++) {
      in.leave();
    }
    return name;
  }

  /** Whether the parenthesis here holds a declarator, and no parameters. */
  private boolean groups(Naming naming) {
    int ahead = 1;
    while (in.peek(ahead).is(Kind.ATTRIBUTE) && ahead < Cursor.MAX_NESTING) {
      int depth = 0;
      do {
        Token token = in.peek(++ahead);
        depth += token.is(Kind.LEFT_PAREN) ? 1 : token.is(Kind.RIGHT_PAREN) ? -1 : 0;
      } while (depth > 0 && ahead < Cursor.MAX_NESTING);
      ahead++;
    }
    Token next = in.peek(ahead);
    return next.is(Kind.STAR)
        || next.is(Kind.LEFT_PAREN)
        || next.is(Kind.LEFT_BRACKET)
        || naming == Naming.OPTIONAL && next.is(Kind.NAME) && !startsType(next);
  }

  private Declarator.Step array() {
    Token at = in.next();
    var qualifiers = new ArrayList<Token>();
    while (role(in.peek()) == Role.QUALIFIER
        || in.at(Kind.STATIC)
        || in.at(Kind.STAR) && in.peek(1).is(Kind.RIGHT_BRACKET)) {
      qualifiers.add(in.next());
    }
    Expression length = in.at(Kind.RIGHT_BRACKET) ? null : parser.expressions.assignment();
    in.expect(Kind.RIGHT_BRACKET);
    return new Declarator.ArrayStep(at, length, qualifiers);
  }

  private Declarator.Step function() {
    Token at = in.next();
    var parameters = new ArrayList<TypeName>();
    var names = new ArrayList<Token>();
    boolean variadic = false;
    if (in.at(Kind.NAME) && !startsDeclaration()) {
      do {
        names.add(in.expect(Kind.NAME));
      } while (in.accept(Kind.COMMA));
    } else if (!in.at(Kind.RIGHT_PAREN)) {
      in.names.open();
      do {
        variadic = in.accept(Kind.ELLIPSIS);
        if (!variadic) {
          parameters.add(parameter());
        }
      } while (!variadic && in.accept(Kind.COMMA));
      in.names.close();
    }
    in.expect(Kind.RIGHT_PAREN);
    return new Declarator.FunctionStep(at, parameters, variadic, names);
  }

  private TypeName parameter() {
    if (!startsDeclaration() && !atAttribute()) {
      throw in.expected("a parameter's type");
    }
    var parameter = new TypeName(specifiers(List.of()), declarator(Naming.OPTIONAL));
    if (parameter.declarator().isNamed()) {
      in.names.declare(parameter.declarator().at().text(), false);
    }
    return parameter;
  }

  boolean atAttribute() {
    return in.at(Kind.ATTRIBUTE) || in.at(Kind.LEFT_BRACKET) && in.peek(1).is(Kind.LEFT_BRACKET);
  }

  /** Any number of {@code __attribute__((...))} and {@code [[...]]}. */
  List<Attribute> attributes() {
    if (!atAttribute()) {
      return List.of();
    }
    var attributes = new ArrayList<Attribute>();
    while (atAttribute()) {
      boolean gnu = in.accept(Kind.ATTRIBUTE);
      in.expect(gnu ? Kind.LEFT_PAREN : Kind.LEFT_BRACKET);
      in.expect(gnu ? Kind.LEFT_PAREN : Kind.LEFT_BRACKET);
      do {
        if (in.peek().kind().isWord()) {
          attributes.add(attribute());
        }
      } while (in.accept(Kind.COMMA));
      in.expect(gnu ? Kind.RIGHT_PAREN : Kind.RIGHT_BRACKET);
      in.expect(gnu ? Kind.RIGHT_PAREN : Kind.RIGHT_BRACKET);
    }
    return attributes;
  }

  private Attribute attribute() {
    Token name = in.next();
    if (in.accept(Kind.COLON)) {
      in.expect(Kind.COLON);
      if (!in.peek().kind().isWord()) {
        throw in.expected("an attribute");
      }
      name = in.next();
    }
    var arguments = new ArrayList<Expression>();
    if (in.accept(Kind.LEFT_PAREN) && !in.accept(Kind.RIGHT_PAREN)) {
      do {
        boolean word =
            in.peek().kind().isWord()
                && (in.peek(1).is(Kind.COMMA) || in.peek(1).is(Kind.RIGHT_PAREN));
        arguments.add(word ? new Expression.Name(in.next()) : parser.expressions.assignment());
      } while (in.accept(Kind.COMMA));
      in.expect(Kind.RIGHT_PAREN);
    }
    return new Attribute(name, arguments);
  }
}
