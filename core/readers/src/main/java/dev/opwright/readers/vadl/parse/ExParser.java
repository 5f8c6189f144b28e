package dev.opwright.readers.vadl.parse;

import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.readers.syntax.Numeral;
import dev.opwright.readers.vadl.macros.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** Parses expressions and types. */
final class ExParser {
  private static final Set<String> RESERVED =
      Set.of("if", "then", "else", "let", "in", "match", "with", "as", "forall", "do", "raise");
  private static final Set<String> IN_SIZES = Set.of("+", "-", "*", "/", "%", "::");
  private static final int MAX_SIZE_TOKENS = 200;
  private static final int MAX_DIGITS = 4096;

  private final Tokens in;
  private final List<Token> tokens;

  /** {@code tokens} are those of the cursor; one is cut in two where a type ends within it. */
  ExParser(Tokens in, List<Token> tokens) {
    this.in = in;
    this.tokens = tokens;
  }

  Ex expression() {
    return binary(1);
  }

  private Ex binary(int least) {
    in.enter();
    Ex left = cast();
    int chained = 1;
    while (Operator.precedence(in.peek()) >= least) {
      Token operator = in.next();
      in.enter();
      chained++;
      Ex right = binary(Operator.precedence(operator) + 1);
      // Where a macro supplies the sides, the operator is the one place that they have in common.
      boolean together =
          left.span().source() == operator.span().source()
              && right.span().source() == operator.span().source();
      Span span = together ? left.span().to(right.span()) : operator.span();
      left = new Ex.Binary(span, operator.text(), left, right);
    }
    leave(chained);
    return left;
  }

  private void leave(int levels) {
    for (int level = 0; level < levels; level++) {
      in.leave();
    }
  }

  private Ex cast() {
    Ex value = unary();
    int chained = 0;
    while (in.accept("as")) {
      in.enter();
      chained++;
      Ex.TypeName type = type();
      value = new Ex.Cast(value.span().to(type.span()), value, type);
    }
    leave(chained);
    return value;
  }

  private Ex unary() {
    if (!Operator.isUnary(in.peek())) {
      return postfix();
    }
    Token operator = in.next();
    in.enter();
    Ex of = unary();
    in.leave();
    return new Ex.Unary(operator.span().to(of.span()), operator.text(), of);
  }

  Ex postfix() {
    Token first = in.peek();
    Ex value = primary();
    int chained = 0;
    while (true) {
      int end = value instanceof Ex.Name ? endOfSize() : 0;
      boolean isBuiltin =
          value instanceof Ex.Name name
              && name.path().size() == 2
              && name.text().startsWith("VADL::f");
      Ex cells =
          isBuiltin && in.at("<")
              ? typeArguments()
              : end > 0 && in.peek(end + 1).is("(") ? size() : null;
      if (in.accept("(")) {
        List<Ex> arguments = in.at(")") ? List.of() : in.separated(",", this::rangeOrExpression);
        in.expect(")");
        value = new Ex.Apply(in.since(first), value, cells, arguments);
      } else if (in.accept(".")) {
        Ex.Name member = identifier();
        value = new Ex.Member(in.since(first), value, member);
      } else {
        leave(chained);
        return value;
      }
      in.enter();
      chained++;
    }
  }

  /** Reads {@code <A, B>} or {@code <A><B>}. */
  private Ex typeArguments() {
    Token first = in.peek();
    var types = new ArrayList<Ex>();
    while (in.accept("<")) {
      types.addAll(in.separated(",", () -> binary(Operator.precedence("+"))));
      in.expect(">");
    }
    return new Ex.Tuple(in.since(first), types);
  }

  Ex rangeOrExpression() {
    if (in.at(Ex.WILDCARD) && in.peek(1).is(")")) {
      return new Ex.Name(in.next().span(), List.of(Ex.WILDCARD));
    }
    Ex first = expression();
    if (!in.accept("..")) {
      return first;
    }
    Ex last = expression();
    return new Ex.Range(first.span().to(last.span()), first, last);
  }

  /** How far ahead a size in angle brackets ends; 0 if there is none, as before a comparison. */
  private int endOfSize() {
    int depth = 0;
    boolean afterOperand = false;
    for (int ahead = 1; in.at("<") && ahead < MAX_SIZE_TOKENS; ahead++) {
      Token token = in.peek(ahead);
      boolean operand = token.kind() == Kind.WORD || token.kind() == Kind.NUMBER;
      if (depth == 0 && (token.is(">") || token.is(">=") || token.is(">>"))) {
        return afterOperand ? ahead : 0;
      }
      if (depth == 0
          && (operand
              ? afterOperand || RESERVED.contains(token.text())
              : !token.is("(") && !IN_SIZES.contains(token.text()))) {
        return 0;
      }
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      afterOperand = operand || token.is(")");
    }
    return 0;
  }

  private Ex size() {
    in.expect("<");
    Ex size = binary(Operator.precedence("+"));
    Token close = in.peek();
    if (close.is(">=") || close.is(">>")) {
      tokens.set(
          in.position(),
          new Token(Kind.SYMBOL, close.text().substring(1), close.span(), false, false));
    } else {
      in.expect(">");
    }
    return size;
  }

  Ex.TypeName type() {
    Token first = in.peek();
    if (!in.at(Kind.WORD)) {
      throw in.expected("a type");
    }
    Ex.Name name = name();
    var sizes = new ArrayList<Ex>();
    while (endOfSize() > 0) {
      sizes.add(size());
    }
    return new Ex.TypeName(in.since(first), name, sizes);
  }

  private Ex primary() {
    Token first = in.peek();
    if (in.at(Kind.NUMBER)) {
      return numeral(in.next());
    }
    if (in.at(Kind.STRING)) {
      return quoted();
    }
    if (in.accept("(")) {
      List<Ex> items = in.separated(",", this::expression);
      in.expect(")");
      return items.size() == 1 ? items.getFirst() : new Ex.Tuple(in.since(first), items);
    }
    if (in.accept("if")) {
      Ex condition = expression();
      in.expect("then");
      Ex then = expression();
      in.expect("else");
      Ex otherwise = expression();
      return new Ex.If(in.since(first), condition, then, otherwise);
    }
    if (in.accept("let")) {
      List<Ex.Name> names = in.separated(",", this::identifier);
      return new Ex.Let(first.span(), names, bound(), expression());
    }
    if (in.accept("match")) {
      return new Ex.Match(first.span(), expression(), arms(this::expression));
    }
    if (in.accept("forall")) {
      return forall(first);
    }
    if (!in.at(Kind.WORD) || RESERVED.contains(first.text())) {
      throw in.expected("an expression");
    }
    return name();
  }

  /** Reads {@code = value in}. */
  Ex bound() {
    in.expect("=");
    Ex value = expression();
    in.expect("in");
    return value;
  }

  private Ex forall(Token first) {
    List<Ex.Index> indices = in.separated(",", this::index);
    if (in.accept("tensor")) {
      return new Ex.Forall(first.span(), indices, null, expression());
    }
    if (!in.accept("fold")) {
      throw in.expected("`tensor` or `fold`");
    }
    if (Operator.precedence(in.peek()) == 0) {
      throw in.expected("a binary operator");
    }
    String operator = in.next().text();
    in.expect("with");
    return new Ex.Forall(first.span(), indices, operator, expression());
  }

  Ex.Index index() {
    Ex.Name name = identifier();
    Ex.TypeName type = in.accept(":") ? type() : null;
    in.expect("in");
    if (rangeOrExpression() instanceof Ex.Range range) {
      return new Ex.Index(name, type, range);
    }
    throw in.expected("`..`");
  }

  /** Reads {@code with { cases }}. */
  <T> List<Ex.Arm<T>> arms(Supplier<T> result) {
    in.expect("with");
    in.expect("{");
    List<Ex.Arm<T>> arms =
        in.separated(
            ",",
            () -> {
              List<Ex> candidates;
              if (in.accept("{")) {
                candidates = in.separated(",", this::expression);
                in.expect("}");
              } else {
                candidates = in.accept("_") ? List.of() : List.of(expression());
              }
              in.expect("=>");
              return new Ex.Arm<>(candidates, result.get());
            });
    in.expect("}");
    return arms;
  }

  /** Reads {@code { name = value, ... }}, where {@code none} stands for nothing. */
  List<Ex.Binding> bindings() {
    var bindings = new ArrayList<Ex.Binding>();
    in.expect("{");
    while (!in.at("}")) {
      if (!in.accept("none")) {
        Ex.Name name = identifier();
        in.expect("=");
        bindings.add(new Ex.Binding(name, expression()));
      }
      if (!in.accept(",")) {
        break;
      }
    }
    in.expect("}");
    return bindings;
  }

  /** The words that are next, with single spaces between them. */
  String words() {
    var words = new StringJoiner(" ");
    while (in.at(Kind.WORD)) {
      words.add(in.next().text());
    }
    return words.toString();
  }

  Ex.Name identifier() {
    Token word = in.expect(Kind.WORD, "a name");
    return new Ex.Name(word.span(), List.of(word.text()));
  }

  Ex.Name name() {
    Token first = in.peek();
    var path = new ArrayList<String>();
    do {
      path.add(in.expect(Kind.WORD, "a name").text());
    } while (in.accept("::") && !in.at("<"));
    return new Ex.Name(in.since(first), path);
  }

  Ex.Quoted quoted() {
    Token token = in.expect(Kind.STRING, "a string");
    try {
      return new Ex.Quoted(token.span(), token.text().translateEscapes());
    } catch (IllegalArgumentException _) {
      throw FileCode.SYNTAX.refusal(
          token.span(), "this string has an unknown escape", "write a backslash as \\\\");
    }
  }

  static Ex.Numeral numeral(Token token) {
    String help = "write 19, 0x13 or 0b1'0011, with at most " + MAX_DIGITS + " digits";
    Numeral numeral = Numeral.of(token, token.text().replace("'", ""), MAX_DIGITS, help);
    return new Ex.Numeral(token.span(), numeral.value(), numeral.digitBits());
  }
}
