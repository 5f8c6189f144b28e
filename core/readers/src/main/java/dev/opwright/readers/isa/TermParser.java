package dev.opwright.readers.isa;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.readers.syntax.Numeral;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Parses expressions. */
final class TermParser {
  /** Names the subject of a {@code match}; no description can spell it. */
  static final String SUBJECT = "match subject";

  private static final int MAX_DIGITS = Type.MAX_WIDTH;

  private final Tokens tokens;

  TermParser(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Bitwise operators bind tighter than comparisons. 0 is no operator. */
  private static int precedence(Token token) {
    return switch (token.kind() == Kind.SYMBOL ? token.text() : "") {
      case "||" -> 1;
      case "&&" -> 2;
      case "==", "!=", "<", "<=", ">", ">=" -> 3;
      case "++" -> 4;
      case "|" -> 5;
      case "^" -> 6;
      case "&" -> 7;
      case "<<", ">>" -> 8;
      case "+", "-" -> 9;
      case "*", "/", "%" -> 10;
      default -> 0;
    };
  }

  Term.Name name(String what) {
    Token word = tokens.expect(Kind.WORD, what);
    return new Term.Name(word.span(), word.text());
  }

  Term.Text text(String what) {
    Token string = tokens.expect(Kind.STRING, what);
    return new Term.Text(string.span(), string.text().replaceAll("\\\\(.)", "$1"));
  }

  /** Items up to a closing symbol, with commas between and perhaps after them. */
  <T> List<T> listUntil(String close, Supplier<T> item) {
    var items = new ArrayList<T>();
    while (!tokens.accept(close)) {
      items.add(item.get());
      if (!tokens.at(close) && !tokens.accept(",")) {
        throw tokens.expected("`,` or `" + close + "`");
      }
    }
    return items;
  }

  /** The names that a loop binds: one, or a tuple of them. */
  List<Term.Name> loopNames() {
    List<Term.Name> names =
        tokens.accept("(") ? listUntil(")", () -> name("a name")) : List.of(name("a name"));
    tokens.expect("in");
    return names;
  }

  Term termOrRange() {
    Term first = term();
    if (!tokens.accept("..")) {
      return first;
    }
    Term last = term();
    return new Term.Range(first.span().to(last.span()), first, last);
  }

  Term term() {
    tokens.enter();
    Term term = binary(1);
    if (tokens.accept("?")) {
      Term then = term();
      tokens.expect(":");
      Term otherwise = term();
      term = new Term.Conditional(term.span().to(otherwise.span()), term, then, otherwise);
    }
    tokens.leave();
    return term;
  }

  private Term binary(int least) {
    Token first = tokens.peek();
    Term left = unary();
    int chained = 0;
    while (precedence(tokens.peek()) >= least && !startsNextVariant()) {
      Token operator = tokens.next();
      tokens.enter();
      chained++;
      Term right = binary(precedence(operator) + 1);
      left = new Term.Binary(tokens.since(first), operator.text(), left, right);
    }
    leave(chained);
    return left;
  }

  private void leave(int levels) {
    for (int level = 0; level < levels; level++) {
      tokens.leave();
    }
  }

  boolean startsNextVariant() {
    Token next = tokens.peek(1);
    return tokens.at("|") && (next.kind() == Kind.STRING || next.is("@") || next.is("fallback"));
  }

  private Term unary() {
    Token first = tokens.peek();
    if (tokens.accept("-") || tokens.accept("~") || tokens.accept("!")) {
      tokens.enter();
      Term of = unary();
      tokens.leave();
      return new Term.Unary(tokens.since(first), first.text(), of);
    }
    return postfix();
  }

  /** A primary with its calls, indices and members, which follow it without space. */
  Term postfix() {
    Token first = tokens.peek();
    Term term = primary();
    int chained = 0;
    for (;
        !tokens.peek().spaced() && (tokens.at("(") || tokens.at("[") || tokens.at("."));
        chained++) {
      tokens.enter();
      if (tokens.accept("(")) {
        List<Term> arguments = listUntil(")", this::term);
        term = new Term.Call(tokens.since(first), term, arguments);
      } else if (tokens.accept("[")) {
        term = index(first, term);
      } else {
        tokens.expect(".");
        Term.Name member = name("a member's name");
        term = new Term.Member(tokens.since(first), term, member);
      }
    }
    leave(chained);
    return term;
  }

  private Term index(Token first, Term of) {
    Term index = termOrRange();
    if (tokens.accept(":")) {
      Term last = term();
      index = new Term.Range(index.span().to(last.span()), index, last);
    }
    Term size = tokens.accept(",") ? term() : null;
    tokens.expect("]");
    return new Term.Index(tokens.since(first), of, index, size);
  }

  private Term primary() {
    Token first = tokens.peek();
    if (tokens.at(Kind.NUMBER)) {
      return number(tokens.next());
    }
    if (tokens.at(Kind.STRING)) {
      return text("a string");
    }
    if (tokens.accept("match")) {
      return match(first);
    }
    if (tokens.accept("[")) {
      List<Term> items = listUntil("]", this::term);
      return new Term.Items(tokens.since(first), items);
    }
    if (tokens.accept("(")) {
      List<Term> items = listUntil(")", this::term);
      return items.size() == 1 ? items.getFirst() : new Term.Items(tokens.since(first), items);
    }
    return name("a value");
  }

  /** A {@code match} is a chain of conditionals, whose last arm is {@code _}. */
  private Term match(Token first) {
    Term subject = term();
    tokens.expect("{");
    var tests = new ArrayList<Term>();
    var values = new ArrayList<Term>();
    while (!tokens.accept("_")) {
      if (tokens.at("}")) {
        throw tokens.expected("a last arm `_ => value`");
      }
      tokens.enter();
      tests.add(armTest());
      values.add(term());
      tokens.accept(",");
    }
    tokens.expect("=>");
    Term result = term();
    tokens.accept(",");
    tokens.expect("}");
    leave(tests.size());
    Span span = tokens.since(first);
    for (int arm = tests.size() - 1; arm >= 0; arm--) {
      result = new Term.Conditional(span, tests.get(arm), values.get(arm), result);
    }
    return new Term.Let(span, new Term.Name(subject.span(), SUBJECT), subject, result);
  }

  /** The values before an arm's arrow, as a test of the subject. */
  Term armTest() {
    List<Term> values = tokens.separated(",", this::term);
    tokens.expect("=>");
    return anyOf(values);
  }

  private static Term anyOf(List<Term> values) {
    Span span = values.getFirst().span();
    int half = values.size() / 2;
    return half == 0
        ? new Term.Binary(span, "==", new Term.Name(span, SUBJECT), values.getFirst())
        : new Term.Binary(
            span, "||", anyOf(values.subList(0, half)), anyOf(values.subList(half, values.size())));
  }

  private static Term number(Token token) {
    String spelling = token.text().replace("_", "").toLowerCase(Locale.ROOT);
    Numeral numeral =
        Numeral.of(token, spelling, MAX_DIGITS, "write numbers as 42, 0x2A, 0o52 or 0b101010");
    return new Term.Number(token.span(), numeral.value(), spelling);
  }
}
