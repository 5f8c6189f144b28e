package dev.opwright.assembler.script;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;

/** Reads the words of a script. Which characters make a word depends on where it stands. */
final class Scanner {
  private static final String IN_SYMBOLS = "_.$";
  private static final String IN_SECTIONS = "_.$/-+~\\";
  private static final String IN_PATTERNS = IN_SECTIONS + "*?[]^!:";

  private final Text text;
  private int at;

  Scanner(Text text) {
    this.text = text;
    this.at = text.start();
  }

  private void skip() {
    for (at = text.skipSpace(at);
        text.hasAt(at, "/*") || text.at(at) == '#';
        at = text.skipSpace(at)) {
      int end =
          text.at(at) == '#'
              ? (text.chars() + "\n").indexOf('\n', at)
              : text.chars().indexOf("*/", at + 2) + 2;
      if (end <= at + 1 && text.at(at) != '#') {
        throw text.part(at, at + 2).mistake(AsmCode.UNBALANCED, "this comment is never closed");
      }
      at = end;
    }
  }

  boolean atEnd() {
    skip();
    return at >= text.end();
  }

  int position() {
    skip();
    return at;
  }

  void goTo(int position) {
    at = position;
  }

  /** What has been read since a position. */
  Text since(int start) {
    return text.trimmed(start, Math.max(start, at));
  }

  boolean sees(String mark) {
    return text.chars().startsWith(mark, position());
  }

  boolean take(String mark) {
    boolean found = sees(mark);
    at += found ? mark.length() : 0;
    return found;
  }

  void expect(String mark) {
    if (!take(mark)) {
      throw expected("`" + mark + "`");
    }
  }

  /** Takes a whole word, if it comes next. */
  boolean takeWord(String word) {
    int start = position();
    boolean found = word(IN_SYMBOLS).toString().equals(word);
    at = found ? at : start;
    return found;
  }

  Refusal expected(String what) {
    int start = position();
    Text next =
        word(IN_SYMBOLS).isEmpty()
            ? text.part(start, Math.min(text.end(), start + 1))
            : since(start);
    return next.mistake(
        AsmCode.SYNTAX,
        "expected " + what + (next.isEmpty() ? " before the end" : ", not " + next.quoted()));
  }

  Text symbol() {
    return word(IN_SYMBOLS);
  }

  Text section() {
    return word(IN_SECTIONS);
  }

  Text pattern() {
    return word(IN_PATTERNS);
  }

  Text required(Text word, String what) {
    if (word.isEmpty()) {
      throw expected(what);
    }
    return word;
  }

  /** A word, or what stands between quotes. It is empty if neither comes next. */
  private Text word(String marks) {
    int start = position();
    if (text.at(start) == '"') {
      int end = text.chars().indexOf('"', start + 1);
      if (end < 0) {
        throw text.part(start, start + 1)
            .mistake(AsmCode.UNBALANCED, "this string is never closed");
      }
      at = end + 1;
      return text.part(start + 1, end);
    }
    while (at < text.end()
        && (Character.isLetterOrDigit(text.at(at)) || marks.indexOf(text.at(at)) >= 0)
        && !text.hasAt(at, "/*")) {
      at++;
    }
    return text.part(start, at);
  }
}
