package dev.opwright.assembler.text;

import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.isa.Processor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The lexical rules of one dialect on one processor. A mark that the processor's templates use is
 * never taken for a comment or a separator.
 */
public final class Syntax {
  /** Code that is copied from a web page has these. */
  private static final char NO_BREAK_SPACE = '\u00a0';

  private static final char CONTROL_Z = 0x1A;

  private final Processor processor;
  private Lexicon lexicon;
  private final List<String> comments;
  private final char separator;
  private final boolean separatorNeedsSpace;
  private boolean openCharacters;
  private final String hexMarks;
  private final boolean[] nameStarts = new boolean[128];
  private final boolean[] wordChars = new boolean[128];
  private final boolean[] marks = new boolean[128];

  public Syntax(Processor processor, Lexicon lexicon) {
    this.processor = processor;
    this.lexicon = lexicon;
    var facts = processor.description().section("assembly");
    var matcher = processor.matcher();
    var all = new ArrayList<>(facts.texts("comments"));
    all.removeIf(String::isEmpty);
    boolean semicolons = lexicon.separator() == ';';
    if (!matcher.uses(';') && (!semicolons || all.isEmpty())) {
      all.add(";");
    }
    if (!matcher.uses('/') && lexicon.has(Feature.SLASH_COMMENTS)) {
      all.add("//");
    }
    comments = List.copyOf(all);
    String described = facts.text("separator", "");
    separator =
        semicolons && !described.isEmpty()
            ? described.charAt(0)
            : semicolons && (comments.contains(";") || matcher.uses(';'))
                ? '\n'
                : lexicon.separator();
    separatorNeedsSpace = matcher.uses(separator) && !lexicon.has(Feature.PLAIN_COLONS);

    String describedMarks =
        lexicon.has(Feature.DESCRIBED_SPELLINGS) ? String.join("", facts.texts("hex_marks")) : "";
    var usable = new StringBuilder(facts.text("hex", "").replace("0x", ""));
    for (char mark : (lexicon.numerals().hexMarks() + describedMarks).toCharArray()) {
      usable.append(mark == '$' || !matcher.uses(mark) ? String.valueOf(mark) : "");
    }
    hexMarks = usable.toString();
    for (char c = 0; c < 128; c++) {
      marks[c] = c == '"' || c == '\'' || c == '?' || c == separator;
    }
    comments.stream().filter(it -> it.charAt(0) < 128).forEach(it -> marks[it.charAt(0)] = true);
    change(lexicon);
  }

  /** Changes the characters of names and the escapes of strings, for the lines that follow. */
  public void change(Lexicon other) {
    lexicon = other;
    openCharacters = other.has(Feature.OPEN_CHARACTERS);
    for (char c = 0; c < 128; c++) {
      wordChars[c] =
          Character.isLetterOrDigit(c) || other.wordMarks().indexOf(c) >= 0 && c != separator;
      nameStarts[c] =
          Character.isLetter(c)
              || other.nameMarks().indexOf(c) >= 0 && c != separator && !marksHex(c);
    }
  }

  public Lexicon lexicon() {
    return lexicon;
  }

  public boolean has(Feature feature) {
    return lexicon.has(feature);
  }

  public List<String> comments() {
    return comments;
  }

  /** The characters at which {@link #endOfStatement} has to look. */
  public String statementMarks() {
    var all = new StringBuilder();
    for (char c = 0; c < marks.length; c++) {
      if (marks[c]) {
        all.append(c);
      }
    }
    return all.toString();
  }

  /** Whether a sign starts a hex number. */
  public boolean marksHex(char sign) {
    return hexMarks.indexOf(sign) >= 0;
  }

  /**
   * Whether a statement that starts at a position is a comment, by a mark that only there is one.
   */
  public boolean startsCommentLine(Text line, int at, boolean firstColumn) {
    if (line.at(at) == '*') {
      int next = line.skipSpace(at + 1);
      return firstColumn
          && has(Feature.STAR_COMMENTS)
          && line.at(next) != '='
          && !line.hasAt(next, "equ ")
          && !processor.matcher().uses('*');
    }
    return line.at(at) == '#' && has(Feature.HASH_COMMENTS) && !processor.matcher().startsWith('#');
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  public boolean isWord(char c) {
    return c < 128 ? wordChars[c] : Character.isLetter(c);
  }

  public boolean startsName(char c) {
    return c < 128 ? nameStarts[c] : Character.isLetter(c);
  }

  /** Where the name or number at a position ends; that position if there is none. */
  public int endOfWord(Text text, int from) {
    char first = text.at(from);
    return startsName(first) || isDigit(first)
        ? endOfWord(text.chars(), from + 1, text.end())
        : from;
  }

  /** The name or number that a text starts with; empty if there is none. */
  public Text firstWord(Text text) {
    return text.part(text.start(), endOfWord(text, text.start()));
  }

  /** Where the word characters from a position end. */
  public int endOfWord(String chars, int from, int limit) {
    for (int at = from; at < limit; at++) {
      char c = chars.charAt(at);
      if (c < 128 ? !wordChars[c] : !Character.isLetter(c)) {
        // In `count!=0`, the mark is the operator's.
        return c == '=' && at > from && chars.charAt(at - 1) == '!' ? at - 1 : at;
      }
    }
    return Math.max(from, limit);
  }

  /** Where a label of plus or of minus signs ends; its start if there is none. */
  public int endOfSigns(String chars, int from, int limit) {
    char sign = from < limit && has(Feature.SIGN_LABELS) ? chars.charAt(from) : ' ';
    int at = from;
    while ((sign == '+' || sign == '-') && at < limit && chars.charAt(at) == sign) {
      at++;
    }
    return at;
  }

  public boolean hasEscapes(char quote) {
    return lexicon.escapes() != null && (quote == '"' || openCharacters);
  }

  /** Where the string that opens at a position ends; -1 if none opens there or it is not closed. */
  public int endOfString(String chars, int from, int limit) {
    char quote = from < limit ? chars.charAt(from) : ' ';
    if (quote != '"' && (quote != '\'' || isPrime(chars, from, limit))) {
      return -1;
    }
    if (quote == '\'' && openCharacters) {
      int end = from + (from + 1 < limit && chars.charAt(from + 1) == '\\' ? 3 : 2);
      return end > limit ? -1 : end < limit && chars.charAt(end) == '\'' ? end + 1 : end;
    }
    for (int at = from + 1; at < limit; at++) {
      char c = chars.charAt(at);
      if (c == '\\' && hasEscapes(quote)) {
        at++;
      } else if (c == quote) {
        if (quote == '"' || at + 1 == limit || chars.charAt(at + 1) != quote) {
          return at + 1;
        }
        at++;
      }
    }
    // What cannot be closed otherwise is a lone quote or backslash, as other assemblers write it.
    String lone = quote == '"' ? "\"\\\"" : "'''";
    return !openCharacters && from + 3 <= limit && chars.startsWith(lone, from) ? from + 3 : -1;
  }

  /** Whether a quote belongs to the word before it, as in a register's name or a long number. */
  private boolean isPrime(String chars, int at, int limit) {
    char before = at == 0 ? ' ' : chars.charAt(at - 1);
    boolean quotesOne = at + 2 < limit && chars.charAt(at + 2) == '\'';
    return isDigit(before) || Character.isLetter(before) && !quotesOne;
  }

  /** The position after the string or else the character at a position. */
  public int step(Text text, int at) {
    return Math.max(at + 1, endOfString(text.chars(), at, text.end()));
  }

  public boolean startsComment(Text text, int at) {
    char first = text.at(at);
    if (first < 128 && !marks[first]) {
      return false;
    }
    for (int index = 0; index < comments.size(); index++) {
      if (first == comments.get(index).charAt(0) && text.hasAt(at, comments.get(index))) {
        return true;
      }
    }
    return false;
  }

  /** Where the statement from a position ends: at a comment, a separator or the line's end. */
  public int endOfStatement(Text line, int from) {
    String chars = line.chars();
    int questions = 0;
    for (int at = from; at < line.end(); at++) {
      char c = chars.charAt(at);
      if (c >= 128 || !marks[c]) {
        continue;
      }
      if (startsComment(line, at)) {
        return at;
      } else if (c == '?') {
        questions += has(Feature.COLON_IN_CHOICES) ? 1 : 0;
      } else if (c != separator) {
        at = step(line, at) - 1;
      } else if (c == ':' && ":=+-".indexOf(line.at(at + 1)) >= 0 && !has(Feature.PLAIN_COLONS)) {
        at++;
      } else if (questions > 0) {
        questions--;
      } else if (!separatorNeedsSpace || line.at(at + 1) <= ' ') {
        return at;
      }
    }
    return line.end();
  }

  /** The position after the parenthesis that closes the one at a position, or else the end. */
  public int endOfParentheses(Text text, int from) {
    return endOfParentheses(text.chars(), from, text.end());
  }

  public int endOfParentheses(String chars, int from, int limit) {
    int depth = 0;
    for (int at = from; at < limit; at = Math.max(at + 1, endOfString(chars, at, limit))) {
      depth += chars.charAt(at) == '(' ? 1 : chars.charAt(at) == ')' ? -1 : 0;
      if (depth == 0) {
        return at + 1;
      }
    }
    return limit;
  }

  /** Splits at commas outside strings and brackets. Empty text has no parts. */
  public List<Text> split(Text text) {
    var parts = new ArrayList<Text>(4);
    int depth = 0;
    int from = text.start();
    String chars = text.chars();
    for (int at = from; at < text.end(); at++) {
      char c = chars.charAt(at);
      if (c == '"' || c == '\'') {
        at = step(text, at) - 1;
      } else if (c == '(' || c == '[' || c == '{') {
        depth++;
      } else if (c == ')' || c == ']' || c == '}') {
        depth--;
      } else if (c == ',' && depth <= 0) {
        parts.add(text.trimmed(from, at));
        from = at + 1;
      }
    }
    if (!text.isEmpty()) {
      parts.add(text.trimmed(from, text.end()));
    }
    return parts;
  }

  /** A file's code, with spaces for block comments and for no-break spaces. */
  public String blanked(Text file) {
    String chars = file.chars();
    boolean blockComments = has(Feature.BLOCK_COMMENTS);
    boolean mayEnd = has(Feature.CONTROL_Z_ENDS);
    boolean joins = has(Feature.LINE_CONTINUATIONS);
    if (!joins && !needsBlanking(chars)) {
      return chars;
    }
    char[] kept = chars.toCharArray();
    int lineEnd = -1;
    for (int at = 0; at < kept.length; ) {
      if (at > lineEnd) {
        lineEnd = chars.indexOf('\n', at);
        lineEnd = lineEnd < 0 ? kept.length : lineEnd;
      }
      if (mayEnd && kept[at] == CONTROL_Z) {
        return new String(kept, 0, at);
      } else if (joins
          && kept[at] == '\\'
          && lineEnd < kept.length
          && file.skipSpace(at + 1) >= lineEnd) {
        Arrays.fill(kept, at, lineEnd + 1, ' ');
        at = lineEnd + 1;
      } else if (kept[at] == NO_BREAK_SPACE) {
        kept[at++] = ' ';
      } else if (blockComments && chars.startsWith("/*", at) && !dividesByHere(chars, at)) {
        int close = endOfComment(chars, at);
        if (close < 0) {
          throw file.part(at, at + 2).mistake(FileCode.UNCLOSED, "this comment is never closed");
        }
        for (; at < close + 2; at++) {
          kept[at] = kept[at] == '\n' ? '\n' : ' ';
        }
      } else {
        at = startsComment(file, at) ? lineEnd : Math.max(at + 1, endOfString(chars, at, lineEnd));
      }
    }
    return new String(kept);
  }

  private static boolean needsBlanking(String chars) {
    char[] piece = new char[1 << 12];
    for (int from = 0; from < chars.length(); from += piece.length - 1) {
      int count = Math.min(piece.length, chars.length() - from);
      chars.getChars(from, from + count, piece, 0);
      if (needsBlanking(piece, count)) {
        return true;
      }
    }
    return false;
  }

  private static boolean needsBlanking(char[] piece, int count) {
    for (int at = 0; at < count; at++) {
      char c = piece[at];
      if (c == '*' && at > 0 && piece[at - 1] == '/' || c == CONTROL_Z || c == NO_BREAK_SPACE) {
        return true;
      }
    }
    return false;
  }

  /** Where the closing mark is, or -1. */
  private int endOfComment(String chars, int from) {
    int depth = 1;
    for (int at = from + 2; at < chars.length(); at++) {
      if (chars.startsWith("*/", at)) {
        if (--depth == 0) {
          return at;
        }
        at++;
      } else if (has(Feature.NESTED_COMMENTS) && chars.startsWith("/*", at)) {
        depth++;
        at++;
      }
    }
    return -1;
  }

  private boolean dividesByHere(String chars, int at) {
    return has(Feature.DIVISION_BY_STAR) && at > 0 && isDigit(chars.charAt(at - 1));
  }
}
