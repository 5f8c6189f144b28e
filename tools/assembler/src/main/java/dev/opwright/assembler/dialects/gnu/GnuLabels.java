package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.FirstWord;
import dev.opwright.assembler.gather.LabelRule;
import dev.opwright.assembler.gather.Names;
import dev.opwright.assembler.gather.Scoping;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;

/** Labels need their colon. One such as {@code 1$} belongs to the last ordinary label. */
final class GnuLabels implements LabelRule, Scoping {
  @Override
  public boolean isLabel(FirstWord word) {
    return false;
  }

  @Override
  public boolean namesPrecedeDirectives() {
    return false;
  }

  @Override
  public int endOfLabel(Text line, int at, Syntax syntax) {
    return line.at(at) == '"'
        ? Math.max(at, syntax.endOfString(line.chars(), at, line.end()))
        : syntax.endOfWord(line, at);
  }

  /** In lines that are skipped, GNU as does not look behind a label, even for an {@code .endif}. */
  @Override
  public Statement afterLabel(Statement statement, Context context) {
    Text body = statement.body();
    if (statement.hasColon()
        && body.at(body.skipSpace(statement.wordEnd())) == '='
        && body.first() != '=') {
      // An assignment has a name of its own, so it starts a further statement.
      return new Statement(
          statement.label(),
          true,
          body.part(body.start(), body.start()),
          body.start(),
          null,
          body.start());
    }
    return context.conditionals.isSkipping() ? statement.as(null) : statement;
  }

  @Override
  public Binding define(Text label, Context context) {
    Expression here = GnuSections.here(context);
    Names names = context.names;
    boolean isNumber = here instanceof Literal;
    if (Syntax.isDigit(label.first()) && label.at(label.end() - 1) != '$') {
      int from = label.start();
      while (label.at(from) == '0' && from + 1 < label.end()) {
        from++;
      }
      return context.label(label.part(from, label.end()), here);
    }
    String word = Syntax.isDigit(label.first()) ? label.toString() : context.name(label);
    Binding name = isTemporary(word) ? names.toDefine(word) : names.toDefineLabel(word);
    names.define(name, label, here, isNumber ? Symbol.Kind.CONSTANT : Symbol.Kind.LABEL);
    GnuSymbols.weakenEarly(name, label, context);
    return name;
  }

  @Override
  public Reach reach(String word) {
    return Syntax.isDigit(word.charAt(0)) && word.endsWith("$") ? Reach.OF_LABEL : Reach.PLAIN;
  }

  @Override
  public String unmarked(String word) {
    return ":" + word;
  }

  @Override
  public boolean isTemporary(String name) {
    return name.startsWith(".L") || name.endsWith("$") && name.contains(":");
  }
}
