package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * Reads the arguments of a macro or a repeat. A comma ends one, and so does a space between two
 * words. Other spaces count for nothing: {@code a + b} and {@code 4 (x)} are one argument each.
 */
final class MacroArguments {
  private final Text place;
  private final Context context;
  private final String chars;
  private final boolean alternate;
  private int at;

  MacroArguments(Text list, Context context) {
    this(list, squeezed(list, context.syntax), context);
  }

  private MacroArguments(Text list, String chars, Context context) {
    this.place = list;
    this.context = context;
    this.chars = chars;
    this.alternate = GnuMacros.isAlternate(context);
  }

  /** A statement's first space always counts, even in {@code name(1) 2}. */
  static MacroArguments of(Statement use, Context context) {
    Text list = use.operands();
    int space = use.wordEnd();
    while (list.at(space) > ' ') {
      space = context.syntax.step(list, space);
    }
    return space <= list.start() || space == list.end()
        ? new MacroArguments(list, context)
        : new MacroArguments(
            list,
            squeezed(list.part(list.start(), space), context.syntax)
                + " "
                + squeezed(list.after(space), context.syntax),
            context);
  }

  /** Text without the spaces that part no words, and with character constants as numbers. */
  static String squeezed(Text text, Syntax syntax) {
    var out = new StringBuilder();
    boolean afterWord = false;
    for (int at = text.start(); at < text.end(); ) {
      char c = text.at(at);
      int end = c <= ' ' ? text.skipSpace(at) : syntax.step(text, at);
      if (c <= ' ') {
        char next = text.at(end);
        if (next == '"' || next == '\\' || afterWord && (syntax.isWord(next) || next == '\'')) {
          out.append(' ');
        }
      } else if (c == '\'' && (end > at + 1 || text.at(at + 2) == '\'')) {
        end = end > at + 1 ? end : at + 3;
        out.append(
            text.at(at + 1) == '\\'
                ? GnuEscapes.ofCharacter(text.at(at + 2))
                : (int) text.at(at + 1));
      } else {
        out.append(text.chars(), at, end);
      }
      afterWord = c == '"' || syntax.isWord(c);
      at = end;
    }
    return out.toString();
  }

  boolean hasMore() {
    return at < chars.length();
  }

  private char peek() {
    return hasMore() ? chars.charAt(at) : '\0';
  }

  boolean take(char sign) {
    boolean found = peek() == sign;
    at += found ? 1 : 0;
    return found;
  }

  /** Passes what parts two arguments. */
  void separator() {
    take(' ');
    take(',');
    take(' ');
  }

  String name() {
    int from = at;
    at =
        context.syntax.startsName(peek())
            ? context.syntax.endOfWord(chars, at, chars.length())
            : at;
    if (at == from) {
      throw place.mistake(
          AsmCode.SYNTAX,
          "expected a name" + (hasMore() ? " at `" + chars.substring(at) + "`" : ""));
    }
    return chars.substring(from, at);
  }

  /** The name in {@code NAME=VALUE}; null if the next argument has none. */
  @Nullable String keyword() {
    int end = at;
    while (end < chars.length()
        && " ,\";()=".indexOf(chars.charAt(end)) < 0
        && !(alternate && "<>".indexOf(chars.charAt(end)) >= 0)) {
      end++;
    }
    if (alternate && peek() == '%' || !chars.startsWith("=", end)) {
      return null;
    }
    String name = chars.substring(at, end);
    at = end + 1;
    return name;
  }

  String rest() {
    String rest = chars.substring(at);
    at = chars.length();
    return rest;
  }

  String value() {
    take(' ');
    if (alternate && take('%')) {
      int end = context.parser.endOfExpression(chars, at, chars.length());
      var rewriting = new Rewriting(place);
      rewriting.replace(
          place.start(), place.end(), chars.substring(at, end < 0 ? chars.length() : end));
      at = end;
      return Long.toString(context.decide(rewriting.result().after(0), place));
    } else if (peek() == '"' || alternate && peek() == '<') {
      String quote = alternate && peek() == '"' ? "\"" : "";
      var out = new StringBuilder();
      do {
        grouped(out);
      } while (peek() == '"' || alternate && peek() == '<');
      return quote + out + quote;
    }
    int from = at;
    for (int depth = 0;
        hasMore()
            && peek() != ','
            && (depth > 0 || peek() != ' ')
            && !(alternate && peek() == '<'); ) {
      depth += "([".indexOf(peek()) >= 0 ? 1 : depth > 0 && ")]".indexOf(peek()) >= 0 ? -1 : 0;
      at = Math.max(at + 1, context.syntax.endOfString(chars, at, chars.length()));
    }
    return chars.substring(from, at);
  }

  /** Copies what is in quotes or in angle brackets. */
  private void grouped(StringBuilder out) {
    boolean quoted = chars.charAt(at++) == '"';
    for (int depth = 1; hasMore(); ) {
      char c = chars.charAt(at++);
      if (alternate && c == '!' && hasMore()) {
        c = chars.charAt(at++);
      } else if (quoted && c == '\\' && hasMore()) {
        out.append(c);
        c = chars.charAt(at++);
      } else if (quoted) {
        depth -= c == '"' && !take('"') ? 1 : 0;
      } else {
        depth += c == '<' ? 1 : c == '>' ? -1 : 0;
      }
      if (depth == 0) {
        return;
      }
      out.append(c);
    }
    throw place.mistake(AsmCode.SYNTAX, "expected a closing " + (quoted ? "quote" : "`>`"));
  }
}
