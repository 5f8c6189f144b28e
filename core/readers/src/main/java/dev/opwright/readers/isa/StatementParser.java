package dev.opwright.readers.isa;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.readers.syntax.Statement;
import dev.opwright.readers.syntax.Statement.Block;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Parses behaviours. A statement ends at a semicolon or at the end of its line. */
final class StatementParser {
  private static final Map<String, Stmt> CONTROLS =
      Map.of(
          "stop",
          Stmt.Control.STOP,
          "skip",
          Stmt.Control.SKIP,
          "wait",
          Stmt.Control.WAIT,
          "prefix",
          Stmt.Control.PREFIX,
          "hold_interrupts",
          Stmt.Control.HOLD_INTERRUPTS);
  private static final Set<String> ASSIGNMENTS =
      Set.of("=", "+=", "-=", "*=", "&=", "|=", "^=", "<<=", ">>=");

  /** The names that the `trap` statements so far give. */
  final Set<String> traps = new TreeSet<>();

  private final Tokens tokens;
  private final TermParser terms;

  StatementParser(Tokens tokens, TermParser terms) {
    this.tokens = tokens;
    this.terms = terms;
  }

  Block block() {
    Token open = tokens.expect("{");
    tokens.enter();
    var statements = new ArrayList<Statement>();
    while (!tokens.accept("}")) {
      if (!tokens.accept(";")) {
        statements.add(statement());
        if (!ends(tokens.peek()) && !tokens.previous().is("}")) {
          throw tokens.expected("`;` or the end of the line");
        }
      }
    }
    tokens.leave();
    return new Block(tokens.since(open), statements);
  }

  private static boolean ends(Token token) {
    return token.startsLine() || token.is(";") || token.is("}");
  }

  private Statement statement() {
    Token first = tokens.peek();
    Stmt control = first.kind() == Kind.WORD ? CONTROLS.get(first.text()) : null;
    if (control != null && ends(tokens.peek(1))) {
      tokens.next();
      return new Statement.Plain(control);
    }
    // Only the words that start a construct are reserved, and not where they are assigned to.
    boolean assigned = ASSIGNMENTS.contains(tokens.peek(1).text());
    return switch (first.kind() == Kind.WORD && !assigned ? first.text() : "") {
      case "let", "var" -> let();
      case "if" -> conditional();
      case "match" -> match();
      case "for" -> {
        tokens.next();
        yield new Statement.For(terms.loopNames(), terms.termOrRange(), block());
      }
      case "return" ->
          new Statement.Return(tokens.next().span(), ends(tokens.peek()) ? null : terms.term());
      case "cycles" -> {
        tokens.next();
        yield new Statement.Cycles(terms.term());
      }
      case "trap" -> {
        tokens.next();
        String name = terms.name("the trap's name").text();
        traps.add(name);
        yield new Statement.Plain(new Stmt.Trap(name));
      }
      default -> assignmentOrCall();
    };
  }

  private Statement let() {
    boolean mutable = tokens.next().is("var");
    Term.Name name = terms.name("a name");
    Term type = tokens.accept(":") ? terms.postfix() : null;
    tokens.expect("=");
    return new Statement.Let(name, type, terms.term(), mutable);
  }

  private Statement conditional() {
    tokens.expect("if");
    tokens.enter();
    Term condition = terms.term();
    Block then = block();
    Block otherwise = null;
    if (tokens.accept("else")) {
      otherwise =
          tokens.at("if") ? new Block(tokens.peek().span(), List.of(conditional())) : block();
    }
    tokens.leave();
    return new Statement.If(condition, then, otherwise);
  }

  private Statement match() {
    Span span = tokens.expect("match").span();
    Term subject = terms.term();
    tokens.expect("{");
    Block arms = arms();
    Statement let =
        new Statement.Let(new Term.Name(span, TermParser.SUBJECT), null, subject, false);
    return new Block(span, arms == null ? List.of(let) : List.of(let, arms));
  }

  private @Nullable Block arms() {
    if (tokens.accept("}")) {
      return null;
    }
    if (tokens.accept("_")) {
      tokens.expect("=>");
      Block last = arm();
      tokens.expect("}");
      return last;
    }
    tokens.enter();
    Term test = terms.armTest();
    Statement chain = new Statement.If(test, arm(), arms());
    tokens.leave();
    return new Block(test.span(), List.of(chain));
  }

  private Block arm() {
    Block arm = tokens.at("{") ? block() : new Block(tokens.peek().span(), List.of(statement()));
    if (!tokens.accept(";")) {
      tokens.accept(",");
    }
    return arm;
  }

  private Statement assignmentOrCall() {
    if (tokens.atEnd()) {
      throw tokens.expected("`}`");
    }
    boolean delayed = tokens.peek(1).kind() == Kind.WORD && tokens.accept("delayed");
    Term target = terms.term();
    String symbol = tokens.peek().text();
    if (tokens.at(Kind.SYMBOL) && ASSIGNMENTS.contains(symbol)) {
      tokens.next();
      String operator = symbol.equals("=") ? null : symbol.substring(0, symbol.length() - 1);
      return new Statement.Assign(target, operator, terms.term(), delayed);
    }
    if (target instanceof Term.Call call && !delayed) {
      return new Statement.Evaluate(call);
    }
    throw tokens.expected("`=`");
  }
}
