package dev.opwright.readers.isa;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.readers.syntax.Template;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the inside of a template's string. A doubled brace stands for itself. */
record TemplateParser(Diagnostics findings) {
  private static final Pattern STYLE = Pattern.compile("\\+?#?(0\\d\\d?)?[dxXobf]?");

  Template parse(Token string, Term.@Nullable Name option) {
    String text = string.text();
    int offset = string.span().start() + 1;
    var parts = new ArrayList<Template.Part>();
    var literal = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      boolean escaped = c == '\\' || text.startsWith("{{", at) || text.startsWith("}}", at);
      if (escaped && at + 1 < text.length()) {
        at++;
        literal.append(c == '\\' && text.charAt(at) == 't' ? '\t' : text.charAt(at));
      } else if (c != '{') {
        literal.append(c);
      } else {
        int close = text.indexOf('}', at);
        if (close < 0) {
          Span brace = string.span().source().span(offset + at, offset + at + 1);
          throw FileCode.SYNTAX.refusal(
              brace, "this hole never ends", "close it with }, or write {{ for a brace");
        }
        flush(literal, parts);
        parts.add(hole(string.span().source().span(offset + at + 1, offset + close)));
        at = close;
      }
    }
    flush(literal, parts);
    return new Template(string.span(), parts, option);
  }

  private static void flush(StringBuilder literal, ArrayList<Template.Part> parts) {
    if (!literal.isEmpty()) {
      parts.add(new Template.Literal(literal.toString()));
      literal.setLength(0);
    }
  }

  private Template.Hole hole(Span inside) {
    String text = inside.text();
    int colon = text.lastIndexOf(':');
    boolean styled = colon >= 0 && STYLE.matcher(text.substring(colon + 1)).matches();
    Span code = styled ? inside.source().span(inside.start(), inside.start() + colon) : inside;
    var tokens = new Tokens(IsaLexer.INSTANCE.scan(code, findings), findings);
    var terms = new TermParser(tokens);
    Term value = terms.term();
    Term type = value instanceof Term.Name && tokens.accept(":") ? terms.postfix() : null;
    tokens.expect(Kind.END, "the end of the hole");
    return new Template.Hole(value, type, styled ? text.substring(colon + 1) : "");
  }
}
