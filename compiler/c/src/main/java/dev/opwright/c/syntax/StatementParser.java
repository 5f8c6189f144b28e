package dev.opwright.c.syntax;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.diagnostics.FileCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses statements. */
final class StatementParser {
  private final Parser parser;
  private final Cursor in;

  StatementParser(Parser parser, Cursor in) {
    this.parser = parser;
    this.in = in;
  }

  Statement.Compound compound() {
    Token at = in.expect(Kind.LEFT_BRACE);
    in.names.open();
    var items = new ArrayList<Statement>();
    while (!in.at(Kind.RIGHT_BRACE) && !in.at(Kind.END)) {
      Cursor.Checkpoint start = in.checkpoint();
      try {
        items.add(statement(true));
      } catch (Cursor.Abandon _) {
        in.recover(start);
      }
    }
    in.names.close();
    return new Statement.Compound(at, items, in.expect(Kind.RIGHT_BRACE));
  }

  /** Only an item of a block may be a declaration. */
  private Statement statement(boolean item) {
    in.enter();
    Statement result = atLabel() ? labelled(item) : unlabelled(item);
    in.leave();
    return result;
  }

  private boolean atLabel() {
    return in.at(Kind.CASE) || in.at(Kind.DEFAULT) || in.at(Kind.NAME) && in.peek(1).is(Kind.COLON);
  }

  private Statement labelled(boolean item) {
    var marks = new ArrayList<Statement.Mark>(1);
    while (atLabel()) {
      Token at = in.next();
      Expression low = at.is(Kind.CASE) ? parser.expressions.conditional() : null;
      Expression high =
          low != null && in.accept(Kind.ELLIPSIS) ? parser.expressions.conditional() : null;
      in.expect(Kind.COLON);
      marks.add(
          new Statement.Mark(
              at,
              low,
              high,
              at.is(Kind.NAME) && in.at(Kind.ATTRIBUTE) ? parser.types.attributes() : List.of()));
    }
    Statement body =
        item && in.at(Kind.RIGHT_BRACE) ? new Statement.Empty(in.peek()) : unlabelled(item);
    return new Statement.Labelled(marks.getFirst().at(), marks, body);
  }

  private Statement unlabelled(boolean item) {
    Token at = in.peek();
    return switch (at.kind()) {
      case SEMICOLON -> new Statement.Empty(in.next());
      case LEFT_BRACE -> compound();
      case IF -> conditional();
      case SWITCH -> new Statement.Switch(in.next(), parenthesized(), statement(false));
      case WHILE -> new Statement.Loop(in.next(), null, parenthesized(), null, statement(false));
      case DO -> {
        in.next();
        Statement body = statement(false);
        in.expect(Kind.WHILE);
        yield ended(new Statement.Loop(at, null, parenthesized(), null, body));
      }
      case FOR -> forLoop(in.next());
      case BREAK, CONTINUE -> ended(new Statement.Goto(in.next()));
      case GOTO -> {
        in.next();
        yield ended(
            in.accept(Kind.STAR)
                ? new Statement.ComputedGoto(at, parser.expressions.expression())
                : new Statement.Goto(in.expect(Kind.NAME)));
      }
      case RETURN -> ended(new Statement.Return(in.next(), expressionBefore(Kind.SEMICOLON)));
      case ASM -> assembly();
      case LOCAL_LABEL -> {
        var names = new ArrayList<Token>();
        do {
          in.next();
          names.add(in.expect(Kind.NAME));
        } while (in.at(Kind.COMMA));
        yield ended(new Statement.LocalLabels(at, names));
      }
      case ELSE -> throw in.fail(FileCode.SYNTAX, at, "this `else` has no `if`");
      default -> declarationOrExpression(item);
    };
  }

  private Statement declarationOrExpression(boolean mayDeclare) {
    while (in.at(Kind.EXTENSION)) {
      in.next();
    }
    Token at = in.peek();
    List<Attribute> attributes = parser.types.attributes();
    if (parser.types.startsDeclaration()) {
      if (!mayDeclare) {
        in.reporter.error(
            FileCode.SYNTAX, at, "a declaration cannot stand here by itself", "put it in braces");
      }
      return new Statement.Declare(at, parser.declaration(false, attributes));
    }
    // The attributes of statements, such as fallthrough, are all hints.
    return attributes.isEmpty()
        ? ended(new Statement.Evaluate(at, parser.expressions.expression()))
        : statement(false);
  }

  private Statement ended(Statement statement) {
    in.expect(Kind.SEMICOLON);
    return statement;
  }

  private Expression parenthesized() {
    in.expect(Kind.LEFT_PAREN);
    Expression inner = parser.expressions.expression();
    in.expect(Kind.RIGHT_PAREN);
    return inner;
  }

  private @Nullable Expression expressionBefore(Kind end) {
    return in.at(end) ? null : parser.expressions.expression();
  }

  private Statement conditional() {
    Token at = in.next();
    Expression test = parenthesized();
    Statement yes = statement(false);
    in.link();
    Statement no = !in.accept(Kind.ELSE) ? null : in.at(Kind.IF) ? conditional() : statement(false);
    in.unlink(1);
    return new Statement.If(at, test, yes, no);
  }

  private Statement forLoop(Token at) {
    in.expect(Kind.LEFT_PAREN);
    in.names.open();
    Statement start = in.accept(Kind.SEMICOLON) ? null : declarationOrExpression(true);
    Expression test = expressionBefore(Kind.SEMICOLON);
    in.expect(Kind.SEMICOLON);
    Expression step = expressionBefore(Kind.RIGHT_PAREN);
    in.expect(Kind.RIGHT_PAREN);
    Statement body = statement(false);
    in.names.close();
    return new Statement.Loop(at, start, test, step, body);
  }

  Statement.Asm assembly() {
    Token at = in.next();
    while (in.at(Kind.VOLATILE) || in.at(Kind.INLINE)) {
      in.next();
    }
    if (in.at(Kind.GOTO)) {
      throw in.fail(CCode.UNSUPPORTED, in.peek(), "`asm goto` is not supported");
    }
    in.expect(Kind.LEFT_PAREN);
    List<Token> template = in.strings();
    boolean extended = in.at(Kind.COLON);
    List<Statement.Operand> outputs = operands();
    List<Statement.Operand> inputs = operands();
    var clobbers = new ArrayList<List<Token>>();
    if (in.accept(Kind.COLON) && in.at(Kind.STRING)) {
      do {
        clobbers.add(in.strings());
      } while (in.accept(Kind.COMMA));
    }
    in.expect(Kind.RIGHT_PAREN);
    in.expect(Kind.SEMICOLON);
    return new Statement.Asm(at, template, extended, outputs, inputs, clobbers);
  }

  private List<Statement.Operand> operands() {
    var operands = new ArrayList<Statement.Operand>();
    if (in.accept(Kind.COLON) && (in.at(Kind.STRING) || in.at(Kind.LEFT_BRACKET))) {
      do {
        Token name = null;
        if (in.accept(Kind.LEFT_BRACKET)) {
          name = in.expect(Kind.NAME);
          in.expect(Kind.RIGHT_BRACKET);
        }
        operands.add(new Statement.Operand(name, in.strings(), parenthesized()));
      } while (in.accept(Kind.COMMA));
    }
    return operands;
  }
}
