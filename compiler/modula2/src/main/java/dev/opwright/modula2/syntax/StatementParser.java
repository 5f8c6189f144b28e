package dev.opwright.modula2.syntax;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses statements. After a mistake it resumes at the next statement of the same sequence. */
final class StatementParser {
  private static final Set<String> CLOSERS =
      Set.of("END", "ELSE", "ELSIF", "UNTIL", "|", "!", "PROCEDURE", "BEGIN");
  private static final Set<String> OPENERS =
      Set.of("IF", "CASE", "WHILE", "REPEAT", "LOOP", "FOR", "WITH");

  private final Tokens tokens;
  private final ExpressionParser expressions;
  private final Diagnostics findings;

  StatementParser(Tokens tokens, ExpressionParser expressions, Diagnostics findings) {
    this.tokens = tokens;
    this.expressions = expressions;
    this.findings = findings;
  }

  Declaration.Body body() {
    List<Statement> statements = sequence();
    return new Declaration.Body(statements, tokens.accept("EXCEPT") ? sequence() : null);
  }

  private List<Statement> sequence() {
    tokens.enter();
    var statements = new ArrayList<Statement>();
    while (!atCloser()) {
      if (tokens.accept(";")) {
        continue;
      }
      int start = tokens.position();
      if (!tokens.recovering(() -> statements.add(statement()), _ -> true)) {
        skipStatement(start);
      } else if (!atCloser() && !tokens.at(";")) {
        findings.addAll(tokens.expected("`;`").findings());
        if (!tokens.peek().startsLine()) {
          skipStatement(tokens.position());
        }
      }
    }
    tokens.leave();
    return statements;
  }

  /** Skips the statement at {@code start} whole, so that its END closes nothing else. */
  private void skipStatement(int start) {
    tokens.rewind(start);
    int depth = 0;
    while (!tokens.atEnd()
        && !tokens.at("PROCEDURE")
        && !tokens.at("BEGIN")
        && (depth > 0 || !(tokens.at(";") || atCloser()))) {
      Token token = tokens.next();
      if (token.kind() == Token.Kind.WORD && OPENERS.contains(token.text())) {
        depth++;
      } else if (token.is("END") || token.is("UNTIL")) {
        depth--;
      }
    }
  }

  private boolean atCloser() {
    return tokens.atEnd()
        || (!tokens.at(Token.Kind.STRING) && CLOSERS.contains(tokens.peek().text()))
        || atIsoWord("EXCEPT")
        || atIsoWord("FINALLY");
  }

  /** PIM does not reserve ISO's words, so they count only where they cannot be a variable. */
  private boolean atIsoWord(String word) {
    return tokens.at(word) && !tokens.peek(1).is(":=") && !tokens.peek(1).is("(");
  }

  private Statement statement() {
    if (atIsoWord("RETRY")) {
      return new Statement.Retry(tokens.next().span());
    }
    if (expressions.atName()) {
      return assignmentOrCall();
    }
    Span span = tokens.peek().span();
    if (tokens.accept("IF")) {
      return ifStatement();
    } else if (tokens.accept("CASE")) {
      return caseStatement();
    } else if (tokens.accept("WHILE")) {
      return new Statement.While(expressions.expression(), doPart());
    } else if (tokens.accept("REPEAT")) {
      List<Statement> body = sequence();
      tokens.expect("UNTIL");
      return new Statement.Repeat(body, expressions.expression());
    } else if (tokens.accept("LOOP")) {
      return new Statement.Loop(untilEnd());
    } else if (tokens.accept("FOR")) {
      return forStatement();
    } else if (tokens.accept("WITH")) {
      return new Statement.With(expressions.designator(), doPart());
    } else if (tokens.accept("EXIT")) {
      return new Statement.Exit(span);
    } else if (tokens.accept("RETURN")) {
      return new Statement.Return(
          atCloser() || tokens.at(";") ? null : expressions.expression(), span);
    }
    throw tokens.expected("a statement");
  }

  private Statement assignmentOrCall() {
    Expression target = expressions.designator();
    if (tokens.accept(":=")) {
      return new Statement.Assignment(target, expressions.expression());
    }
    if (tokens.at("=")) {
      throw tokens.expected("`:=`");
    }
    return new Statement.Invocation(
        target instanceof Expression.Call call
            ? call
            : new Expression.Call(target, List.of(), target.span()));
  }

  private List<Statement> doPart() {
    tokens.expect("DO");
    return untilEnd();
  }

  private List<Statement> untilEnd() {
    List<Statement> body = sequence();
    tokens.expect("END");
    return body;
  }

  private Statement ifStatement() {
    var branches = new ArrayList<Statement.Branch>();
    do {
      Expression condition = expressions.expression();
      tokens.expect("THEN");
      branches.add(new Statement.Branch(condition, sequence()));
    } while (tokens.accept("ELSIF"));
    List<Statement> otherwise = tokens.accept("ELSE") ? sequence() : List.of();
    tokens.expect("END");
    return new Statement.If(branches, otherwise);
  }

  private Statement caseStatement() {
    Expression selector = expressions.expression();
    tokens.expect("OF");
    var arms = new ArrayList<Statement.Arm>();
    do {
      if (!expressions.atEndOfAlternative()) {
        arms.add(new Statement.Arm(expressions.labels(), sequence()));
      }
    } while (expressions.acceptBar());
    List<Statement> otherwise = tokens.accept("ELSE") ? sequence() : null;
    tokens.expect("END");
    return new Statement.Case(selector, arms, otherwise);
  }

  private Statement forStatement() {
    Expression control = expressions.qualifiedName();
    tokens.expect(":=");
    Expression first = expressions.expression();
    tokens.expect("TO");
    Expression last = expressions.expression();
    Expression step = tokens.accept("BY") ? expressions.expression() : null;
    return new Statement.For(control, first, last, step, doPart());
  }
}
