package dev.opwright.c.syntax;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.diagnostics.FileCode;
import java.util.ArrayList;
import java.util.List;

/** Parses expressions and initialisers. */
final class ExpressionParser {
  private final Parser parser;
  private final Cursor in;

  ExpressionParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  Expression expression() {
    Expression left = assignment();
    int links = 0;
    for (; in.at(Kind.COMMA); links++) {
      in.link();
      left = new Expression.Infix(in.next(), left, assignment());
    }
    in.unlink(links);
    return left;
  }

  Expression assignment() {
    Expression left = conditional();
    if (in.at(Kind.ASSIGN) || in.peek().kind().compounded() != null) {
      in.link();
      left = new Expression.Assignment(in.next(), left, assignment());
      in.unlink(1);
    }
    return left;
  }

  Expression conditional() {
    Expression test = binary(1);
    if (!in.at(Kind.QUESTION)) {
      return test;
    }
    in.link();
    Token at = in.next();
    Expression yes = in.at(Kind.COLON) ? null : expression();
    in.expect(Kind.COLON);
    Expression no = conditional();
    in.unlink(1);
    return new Expression.Conditional(at, test, yes, no);
  }

  private Expression binary(int least) {
    Expression left = unary();
    int links = 0;
    for (; in.peek().kind().precedence() >= least; links++) {
      in.link();
      Token operator = in.next();
      left = new Expression.Infix(operator, left, binary(operator.kind().precedence() + 1));
    }
    in.unlink(links);
    return left;
  }

  private Expression unary() {
    in.enter();
    Expression result =
        switch (in.peek().kind()) {
          case INCREMENT, DECREMENT, AMPERSAND, STAR, PLUS, MINUS, TILDE, NOT ->
              new Expression.Prefix(in.next(), unary());
          case AND -> {
            in.next();
            yield new Expression.LabelAddress(in.expect(Kind.NAME));
          }
          case EXTENSION -> {
            in.next();
            yield unary();
          }
          case SIZEOF, ALIGNOF -> measure(in.next());
          default -> atType() ? cast() : postfix(primary());
        };
    in.leave();
    return result;
  }

  private boolean atType() {
    return in.at(Kind.LEFT_PAREN) && parser.types.startsType(in.peek(1));
  }

  private TypeName parenthesizedType() {
    in.next();
    TypeName type = parser.types.typeName();
    in.expect(Kind.RIGHT_PAREN);
    return type;
  }

  private Expression cast() {
    Token at = in.peek();
    TypeName type = parenthesizedType();
    return in.at(Kind.LEFT_BRACE)
        ? postfix(new Expression.CompoundLiteral(at, type, braces()))
        : new Expression.Cast(at, type, unary());
  }

  private Expression measure(Token at) {
    if (!atType()) {
      return new Expression.Measure(at, new TypeOrExpression.Of(unary()));
    }
    TypeName type = parenthesizedType();
    return new Expression.Measure(
        at,
        in.at(Kind.LEFT_BRACE)
            ? new TypeOrExpression.Of(postfix(new Expression.CompoundLiteral(at, type, braces())))
            : type);
  }

  private Expression postfix(Expression first) {
    Expression left = first;
    for (int links = 0; ; links++) {
      switch (in.peek().kind()) {
        case LEFT_BRACKET -> {
          left = new Expression.Infix(in.next(), left, expression());
          in.expect(Kind.RIGHT_BRACKET);
        }
        case LEFT_PAREN -> left = new Expression.Call(left.at(), left, arguments());
        case DOT, ARROW -> left = new Expression.Member(in.next(), left, in.expect(Kind.NAME));
        case INCREMENT, DECREMENT -> left = new Expression.Postfix(in.next(), left);
        default -> {
          in.unlink(links);
          return left;
        }
      }
      in.link();
    }
  }

  private List<Expression> arguments() {
    in.next();
    var arguments = new ArrayList<Expression>(3);
    if (!in.at(Kind.RIGHT_PAREN)) {
      do {
        arguments.add(assignment());
      } while (in.accept(Kind.COMMA));
    }
    in.expect(Kind.RIGHT_PAREN);
    return arguments;
  }

  private Expression primary() {
    Token at = in.peek();
    return switch (at.kind()) {
      case NAME -> {
        if (parser.types.startsType(at)) {
          throw in.fail(
              FileCode.SYNTAX, at, "expected an expression, found the type " + at.quoted());
        }
        yield new Expression.Name(in.next());
      }
      case NUMBER, CHARACTER -> new Expression.Literal(in.next());
      case STRING -> new Expression.Strings(at, in.strings());
      case LEFT_PAREN -> parenthesized(in.next());
      case GENERIC, VA_ARG, OFFSETOF, TYPES_COMPATIBLE -> {
        in.next();
        in.expect(Kind.LEFT_PAREN);
        Expression special = special(at);
        in.expect(Kind.RIGHT_PAREN);
        yield special;
      }
      default -> throw in.expected("an expression");
    };
  }

  private Expression parenthesized(Token at) {
    Expression inner =
        in.at(Kind.LEFT_BRACE)
            ? new Expression.Braced(at, parser.statements.compound())
            : new Expression.Parenthesized(at, expression());
    in.expect(Kind.RIGHT_PAREN);
    // `(size_t) n` without its header would else be a puzzle about `n`.
    if (inner.bare() instanceof Expression.Name(Token name)
        && in.names.find(name.text()) == null
        && (in.at(Kind.NAME) || in.at(Kind.NUMBER))
        && in.peek().line() == name.line()) {
      in.reporter.error(
          CCode.UNDECLARED,
          name,
          name.quoted() + " is not a type",
          in.reporter.remedy(name.text(), in.names.names()));
      in.names.declare(name.text(), true);
      return unary();
    }
    return inner;
  }

  /** The operands of a form that looks like a call, and takes types. */
  private Expression special(Token at) {
    if (at.is(Kind.GENERIC)) {
      return generic(at);
    }
    if (at.is(Kind.VA_ARG)) {
      Expression list = assignment();
      in.expect(Kind.COMMA);
      return new Expression.VaArg(at, list, parser.types.typeName());
    }
    TypeName type = parser.types.typeName();
    in.expect(Kind.COMMA);
    if (at.is(Kind.TYPES_COMPATIBLE)) {
      return new Expression.TypesCompatible(at, type, parser.types.typeName());
    }
    var path = new ArrayList<Initial.Designator>();
    path.add(new Initial.Designator(in.expect(Kind.NAME), null, null));
    path.addAll(designators());
    return new Expression.OffsetOf(at, type, path);
  }

  private Expression generic(Token at) {
    TypeOrExpression control =
        parser.types.startsType(in.peek())
            ? parser.types.typeName()
            : new TypeOrExpression.Of(assignment());
    var choices = new ArrayList<Expression.Association>();
    in.expect(Kind.COMMA);
    do {
      Token first = in.peek();
      TypeName type = in.accept(Kind.DEFAULT) ? null : parser.types.typeName();
      in.expect(Kind.COLON);
      choices.add(new Expression.Association(first, type, assignment()));
    } while (in.accept(Kind.COMMA));
    return new Expression.Generic(at, control, choices);
  }

  Initial initial() {
    return in.at(Kind.LEFT_BRACE) ? braces() : assignment();
  }

  private Initial.Braces braces() {
    in.enter();
    Token at = in.next();
    var items = new ArrayList<Initial.Item>();
    while (!in.at(Kind.RIGHT_BRACE)) {
      items.add(item());
      if (!in.accept(Kind.COMMA) && !in.at(Kind.RIGHT_BRACE)) {
        throw in.expected("`,` or `}`");
      }
    }
    in.next();
    in.leave();
    return new Initial.Braces(at, items);
  }

  private Initial.Item item() {
    // Old GNU C writes `member: value` and `[index] value`.
    if (in.at(Kind.NAME) && in.peek(1).is(Kind.COLON)) {
      var member = new Initial.Designator(in.next(), null, null);
      in.next();
      return new Initial.Item(List.of(member), initial());
    }
    List<Initial.Designator> designators = designators();
    if (!designators.isEmpty()
        && !in.accept(Kind.ASSIGN)
        && (designators.size() > 1 || designators.getFirst().first() == null)) {
      throw in.expected("`=`");
    }
    return new Initial.Item(designators, initial());
  }

  private List<Initial.Designator> designators() {
    if (!in.at(Kind.DOT) && !in.at(Kind.LEFT_BRACKET)) {
      return List.of();
    }
    var designators = new ArrayList<Initial.Designator>(1);
    while (in.at(Kind.DOT) || in.at(Kind.LEFT_BRACKET)) {
      Token at = in.next();
      if (at.is(Kind.DOT)) {
        designators.add(new Initial.Designator(in.expect(Kind.NAME), null, null));
      } else {
        designators.add(
            new Initial.Designator(
                at, conditional(), in.accept(Kind.ELLIPSIS) ? conditional() : null));
        in.expect(Kind.RIGHT_BRACKET);
      }
    }
    return designators;
  }
}
