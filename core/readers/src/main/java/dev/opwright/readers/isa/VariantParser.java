package dev.opwright.readers.isa;

import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.readers.syntax.BitPiece;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Statement.Block;
import dev.opwright.readers.syntax.Template;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Parses variants and aliases. */
record VariantParser(
    Tokens tokens, TermParser terms, StatementParser statements, TemplateParser templates) {

  Declaration variant() {
    Token first = tokens.peek();
    Declaration.Marks marks = marks();
    List<Template> spellings = spellings();
    var bits = new ArrayList<BitPiece>();
    while (continuesBits(first)) {
      bits.add(bitPiece());
    }
    var conditions = new ArrayList<Term>();
    Term cycles = null;
    while (tokens.at("where") || (cycles == null && tokens.at("cycles"))) {
      if (tokens.next().is("where")) {
        conditions.add(terms.term());
      } else {
        cycles = terms.term();
      }
    }
    Block body = tokens.at("{") ? statements.block() : null;
    Term yields = tokens.accept("=>") ? terms.term() : null;
    Template borrowed = body == null && yields == null && tokens.accept("=") ? template() : null;
    var effect = new Declaration.Effect(cycles, body, yields, borrowed);
    return new Declaration.Variant(marks, spellings, bits, conditions, effect);
  }

  Declaration.Alias alias() {
    List<Template> spellings = spellings();
    var conditions = new ArrayList<Term>();
    while (tokens.accept("where")) {
      conditions.add(terms.term());
    }
    List<Term.Name> without =
        tokens.accept("without") ? tokens.separated(",", () -> terms.name("an option")) : List.of();
    tokens.expect("=");
    return new Declaration.Alias(
        spellings, conditions, without, tokens.separated(",", this::template));
  }

  Template template() {
    return templates.parse(tokens.expect(Kind.STRING, "a template in quotes"), null);
  }

  private Declaration.Marks marks() {
    String doc = docAbove(tokens.peek());
    var attributes = new LinkedHashMap<String, String>();
    while (tokens.accept("@")) {
      Term.Name name = terms.name("an attribute's name");
      String value = "true";
      if (tokens.accept("(")) {
        Term given = terms.term();
        value = given instanceof Term.Text text ? text.text() : given.span().text();
        tokens.expect(")");
      }
      if (attributes.put(name.text(), value) != null) {
        throw IsaParser.twice(name.span(), "@" + name.text());
      }
    }
    boolean replaces = tokens.accept("replace");
    return new Declaration.Marks(tokens.accept("fallback"), replaces, attributes, doc);
  }

  /** The lines of {@code ///} comments just above a token. */
  static String docAbove(Token token) {
    Source source = token.span().source();
    var lines = new ArrayList<String>();
    for (int line = token.span().line() - 1; token.startsLine() && line >= 1; line--) {
      String text = source.line(line).strip();
      if (!text.startsWith("///")) {
        break;
      }
      lines.add(text.substring(3).strip());
    }
    return String.join(" ", lines.reversed());
  }

  private List<Template> spellings() {
    var spellings = new ArrayList<Template>();
    do {
      Token string = tokens.expect(Kind.STRING, "a template in quotes");
      boolean guarded = !tokens.peek().startsLine() && tokens.accept("if");
      spellings.add(templates.parse(string, guarded ? option() : null));
    } while (tokens.peek(1).kind() == Kind.STRING && tokens.accept("|"));
    return spellings;
  }

  private Term.Name option() {
    boolean negated = tokens.accept("!");
    Term.Name name = terms.name("an option");
    return negated ? new Term.Name(name.span(), "!" + name.text()) : name;
  }

  /** Bits go on over a line's end only where the next line is indented further. */
  private boolean continuesBits(Token first) {
    Token next = tokens.peek();
    if (next.startsLine() && next.span().column() <= indentOf(first.span())) {
      return false;
    }
    return switch (next.kind()) {
      case NUMBER -> true;
      case WORD -> !next.is("where") && !next.is("cycles");
      case SYMBOL -> next.is("?") || next.is(".") || next.is("(");
      case STRING, END -> false;
    };
  }

  private static int indentOf(Span span) {
    String text = span.source().text();
    int start = span.start() - span.column() + 1;
    int at = start;
    while (at < span.start() && text.charAt(at) <= ' ') {
      at++;
    }
    return at - start + 1;
  }

  private BitPiece bitPiece() {
    Token first = tokens.peek();
    if (tokens.at("?")) {
      int width = ignoredBits();
      return new BitPiece.Ignored(tokens.since(first), width);
    }
    if (tokens.accept(".")) {
      String name = terms.name("a group's name").text();
      return new BitPiece.Group(tokens.since(first), name);
    }
    boolean applied =
        first.kind() == Kind.WORD && tokens.peek(1).is("(") && !tokens.peek(1).spaced();
    if (applied && (tokens.peek(2).is(")") || tokens.peek(3).is(":"))) {
      Term.Name format = terms.name("a format");
      tokens.expect("(");
      List<BitPiece.Given> given = terms.listUntil(")", this::given);
      return new BitPiece.Formatted(tokens.since(first), format, given);
    }
    Term value = terms.postfix();
    Term width = tokens.accept(":") ? terms.postfix() : null;
    return new BitPiece.Value(tokens.since(first), value, width);
  }

  private int ignoredBits() {
    int width = 0;
    do {
      tokens.next();
      width++;
    } while (tokens.at("?") && !tokens.peek().spaced());
    return width;
  }

  private BitPiece.Given given() {
    Term.Name field = terms.name("a field's name");
    tokens.expect(":");
    return new BitPiece.Given(field, tokens.accept("?") ? null : terms.term());
  }
}
