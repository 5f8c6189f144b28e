package dev.opwright.readers.eds;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.tree.BitString;
import dev.opwright.isa.tree.Extent;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Grammar.Element;
import dev.opwright.isa.tree.Grammar.Name;
import dev.opwright.isa.tree.Grammar.Returns;
import dev.opwright.isa.tree.Transform;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Parses roots, rules and formats into a grammar whose names are still unresolved. */
final class EdsParser {
  /** Each can double the size of the formula that is printed, or more. */
  private static final int MAX_STRATEGIES = 6;

  /** Edigen pastes strings into Java, so Java's escapes hold. Other backslashes stay. */
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:u+([0-9a-fA-F]{4})|[btnfrs'\\\\]|[0-3][0-7]{2}|[0-7]{1,2})");

  private final Tokens tokens;
  private final Diagnostics findings;

  private EdsParser(Source source, Diagnostics findings) {
    this.tokens = new Tokens(EdsLexer.INSTANCE.scan(source, findings), findings);
    this.findings = findings;
  }

  static Grammar parse(Source source, Diagnostics findings) {
    return new EdsParser(source, findings).file();
  }

  private Grammar file() {
    var roots = new ArrayList<Grammar.Call>();
    var rules = new ArrayList<Grammar.Rule>();
    var formats = new ArrayList<Grammar.Format>();
    statement(
        () -> {
          tokens.expect("root");
          names().forEach(name -> roots.add(new Grammar.Call(name)));
        });
    while (!tokens.atEnd() && !tokens.at("%%")) {
      statement(() -> rules.add(rule()));
    }
    if (tokens.accept("%%")) {
      do {
        statement(() -> formats.add(format()));
      } while (!tokens.atEnd());
    } else {
      findings.addAll(tokens.expected("`%%` and then the formats").findings());
    }
    return new Grammar(roots, rules, formats);
  }

  private void statement(Runnable item) {
    tokens.recovering(
        () -> {
          item.run();
          tokens.expect(";");
        },
        token -> token.is("%%") || tokens.previous().is(";"));
  }

  private List<Name> names() {
    return tokens.separated(",", () -> name("a rule's name"));
  }

  private Name name(String what) {
    if (tokens.at("root")) {
      throw tokens.expected(what + " other than the reserved one");
    }
    Token word = tokens.expect(Kind.WORD, what);
    return new Name(word.text(), word.span());
  }

  private Grammar.Rule rule() {
    List<Name> names = names();
    tokens.expect("=");
    var variants = new ArrayList<Grammar.Variant>();
    do {
      variants.add(variant());
    } while (tokens.accept("|"));
    return new Grammar.Rule(names, variants);
  }

  private Grammar.Variant variant() {
    Token first = tokens.peek();
    Returns returns = Returns.NOTHING;
    if (tokens.at(Kind.STRING)) {
      returns = new Returns.Text(unescape(tokens.next().text()), first.text());
      tokens.expect(":");
    } else if (tokens.peek(1).is(":")) {
      returns = new Returns.Bits(name("a string or a name"));
      tokens.next();
    }
    var elements = new ArrayList<Element>();
    do {
      if (elements.size() == Extent.MAX_BITS) {
        throw tooLong(tokens.since(first));
      }
      elements.add(element());
    } while (tokens.at(Kind.NUMBER) || (tokens.at(Kind.WORD) && !tokens.peek(1).is("=")));
    Span span = tokens.since(first);
    String label =
        returns instanceof Returns.Text
            ? first.span().text()
            : "`" + span.text().replaceAll("\\s+", " ") + "`";
    return new Grammar.Variant(span, label, returns, elements, Grammar.Guard.NONE, false);
  }

  private Element element() {
    if (tokens.at(Kind.NUMBER)) {
      BitString bits = constant();
      return new Element.Pattern(BitString.ones(bits.length()), bits);
    }
    Token first = tokens.peek();
    Name name = name("a constant or a subrule");
    BitString prefix = BitString.EMPTY;
    if (tokens.accept("[")) {
      prefix = constant();
      tokens.expect("]");
    }
    int length = tokens.accept("(") ? length() : 0;
    if (length > 0 && prefix.length() > length) {
      findings.add(
          IsaCode.WIDTH.at(
              tokens.since(first),
              "`%s` has %s bits, but its pre-pattern has %s"
                  .formatted(name.text(), length, prefix.length()),
              "shorten the pre-pattern, or give the subrule more bits"));
    }
    return new Element.Subrule(new Grammar.Call(name), prefix, length);
  }

  private BitString constant() {
    Token token = tokens.expect(Kind.NUMBER, "a constant");
    boolean hex = token.text().startsWith("0x");
    String digits = token.text().substring(hex ? 2 : 0);
    int length = digits.length() * (hex ? 4 : 1);
    if (length > Extent.MAX_BITS) {
      throw tooLong(token.span());
    }
    if (!hex && !digits.matches("[01]+")) {
      throw FileCode.SYNTAX.refusal(
          token.span(),
          token.describe() + " is not binary",
          "write bits, as in 0110, or hexadecimal digits, as in 0x6");
    }
    return new BitString(length, new BigInteger(digits, hex ? 16 : 2));
  }

  private int length() {
    if (!tokens.at(Kind.NUMBER) || !tokens.peek().text().matches("[1-9][0-9]*")) {
      throw tokens.expected("a length: a positive decimal number");
    }
    Token token = tokens.next();
    if (token.text().length() > 9 || Integer.parseInt(token.text()) > Extent.MAX_BITS) {
      throw tooLong(token.span());
    }
    tokens.expect(")");
    return Integer.parseInt(token.text());
  }

  private static Refusal tooLong(Span span) {
    return IsaCode.TOO_COMPLEX.refusal(
        span,
        "this is longer than an instruction can be: " + Extent.MAX_BITS + " bits",
        "lengths count bits");
  }

  private Grammar.Format format() {
    Token text = tokens.expect(Kind.STRING, "a format in quotes");
    tokens.expect("=");
    var values = new ArrayList<Grammar.Value>();
    do {
      if (values.size() == Extent.MAX_VARIANTS) {
        throw tokens.expected("`;`, as a format has at most " + Extent.MAX_VARIANTS + " values");
      }
      values.add(new Grammar.Value(name("a rule's name"), strategies()));
    } while (tokens.at(Kind.WORD));
    return new Grammar.Format(tokens.since(text), unescape(text.text()), values);
  }

  private List<Transform> strategies() {
    var strategies = new ArrayList<Transform>();
    if (tokens.accept("(")) {
      do {
        if (strategies.size() == MAX_STRATEGIES) {
          throw tokens.expected("at most " + MAX_STRATEGIES + " strategies");
        }
        strategies.add(strategy(tokens.expect(Kind.WORD, "a strategy")));
      } while (tokens.accept(","));
      tokens.expect(")");
    }
    return strategies;
  }

  private static Transform strategy(Token word) {
    List<String> known = Arrays.stream(Transform.values()).map(Transform::spelling).toList();
    if (!known.contains(word.text())) {
      String all = "use one of " + String.join(", ", known);
      throw IsaCode.UNKNOWN_NAME.refusal(
          word.span(),
          "there is no strategy " + word.describe(),
          Suggestions.didYouMean(word.text(), known, all));
    }
    return Transform.values()[known.indexOf(word.text())];
  }

  private static String unescape(String written) {
    return ESCAPE
        .matcher(written)
        .replaceAll(
            escape ->
                java.util.regex.Matcher.quoteReplacement(
                    escape.group(1) == null
                        ? escape.group().translateEscapes()
                        : Character.toString(Integer.parseInt(escape.group(1), 16))));
  }
}
