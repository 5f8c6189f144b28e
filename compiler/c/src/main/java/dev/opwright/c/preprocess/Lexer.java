package dev.opwright.c.preprocess;

import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits one file into preprocessing tokens. */
public final class Lexer {
  private final Inclusion file;
  private final String text;
  private final Spellings spellings;
  private final Reporter reporter;
  private final boolean digitSeparators;

  /** For each kind of quote, the end of a line that has been searched for it in vain. */
  private final int[] unclosedUpTo = new int[2];

  private int at;
  private int flags = Token.STARTS_LINE;

  Lexer(Inclusion file, Spellings spellings, Reporter reporter, boolean digitSeparators) {
    this.file = file;
    this.text = file.spliced.text;
    this.spellings = spellings;
    this.reporter = reporter;
    this.digitSeparators = digitSeparators;
  }

  /** The tokens of a text that has no directives, all in the place of {@code at}. */
  public static List<Token> tokensAt(
      Token at, String text, Spellings spellings, Reporter reporter) {
    var file = new Inclusion(new SplicedText(Source.of("<built-in>", text), false), null, true);
    var lexer = new Lexer(file, spellings, reporter, true);
    var tokens = new ArrayList<Token>();
    for (Token token = lexer.next(); !token.is(Kind.END); token = lexer.next()) {
      tokens.add(token.calledAt(at));
    }
    return tokens;
  }

  /** The place of what the compiler itself declares. */
  public static Token nowhere() {
    return new Token(
        Kind.END,
        "",
        new Inclusion(new SplicedText(Source.of("<built-in>", ""), false), null, true),
        0,
        0,
        0,
        null);
  }

  int offset() {
    return at;
  }

  /** The tokens up to the end of the line. */
  List<Token> restOfLine() {
    var tokens = new ArrayList<Token>();
    while (skipBlanks()) {
      tokens.add(token());
    }
    return tokens;
  }

  Token next() {
    while (!skipBlanks()) {
      if (at == text.length()) {
        int last = text.stripTrailing().length();
        return new Token(Kind.END, "the end of the file", file, last, last, flags, null);
      }
      at++;
      flags = Token.STARTS_LINE | Token.AFTER_SPACE;
    }
    return token();
  }

  /** Passes blanks and comments; tells whether a token follows on this line. */
  private boolean skipBlanks() {
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c == ' ' || c == '\t' || c == '\f' || c == 0x0b || c == 0x1a && at + 1 == text.length()) {
        at++;
      } else if (c == '/' && peek(1) == '*') {
        int close = text.indexOf("*/", at + 2);
        if (close < 0) {
          var open = new Token(Kind.STRAY, "/*", file, at, at + 2, 0, null);
          throw reporter.fatal(
              FileCode.UNCLOSED, open, "this comment is never closed", "end it with */");
        }
        at = close + 2;
      } else if (c == '/' && peek(1) == '/') {
        int close = text.indexOf('\n', at);
        at = close < 0 ? text.length() : close;
      } else {
        return c != '\n';
      }
      flags |= Token.AFTER_SPACE;
    }
    return false;
  }

  private char peek(int ahead) {
    return at + ahead < text.length() ? text.charAt(at + ahead) : '\n';
  }

  private Token token() {
    int start = at;
    char c = text.charAt(at);
    if (isDigit(c) || c == '.' && isDigit(peek(1))) {
      number();
      return make(Kind.NUMBER, text.substring(start, at), start);
    }
    if (c == '"' || c == '\'') {
      return quoted(start);
    }
    if (nameCharacter() > 0) {
      return word(start);
    }
    Spellings.Entry punctuator = Spellings.punctuator(text, at);
    if (punctuator == null) {
      at += Character.charCount(text.codePointAt(at));
      return make(Kind.STRAY, text.substring(start, at), start);
    }
    at += punctuator.text().length();
    return make(punctuator.kind(), punctuator.text(), start);
  }

  private Token make(Kind kind, String spelling, int start) {
    var token = new Token(kind, spelling, file, start, at, flags, null);
    flags = 0;
    return token;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  /** The length of the character of a name that stands here, or 0. */
  private int nameCharacter() {
    char c = peek(0);
    if (c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '_' || isDigit(c) || c == '$') {
      return 1;
    }
    if (c == '\\' && (peek(1) == 'u' || peek(1) == 'U')) {
      int length = peek(1) == 'u' ? 6 : 10;
      long point = 0;
      for (int i = 2; i < length && point >= 0; i++) {
        point = Character.digit(peek(i), 16) < 0 ? -1 : point * 16 + Character.digit(peek(i), 16);
      }
      return point > 0x7f && point <= Character.MAX_CODE_POINT && isLetter((int) point)
          ? length
          : 0;
    }
    return c > 0x7f && isLetter(text.codePointAt(at))
        ? Character.charCount(text.codePointAt(at))
        : 0;
  }

  private static boolean isLetter(int point) {
    return Character.isUnicodeIdentifierPart(point) && !Character.isIdentifierIgnorable(point);
  }

  private Token word(int start) {
    boolean escapes = false;
    for (int length = nameCharacter(); length > 0; length = nameCharacter()) {
      escapes |= length > 2;
      at += length;
    }
    String name = text.substring(start, at);
    if ((peek(0) == '"' || peek(0) == '\'')
        && List.of("L", "u", "U", "u8").contains(name)
        && closingQuote() > 0) {
      return quoted(start);
    }
    Spellings.Entry word = spellings.word(escapes ? unescape(name) : name);
    return make(word.kind(), word.text(), start);
  }

  private static String unescape(String name) {
    return Pattern.compile("\\\\u(.{4})|\\\\U(.{8})")
        .matcher(name)
        .replaceAll(it -> Character.toString(Integer.parseInt(it.group().substring(2), 16)));
  }

  private void number() {
    at++;
    while (true) {
      char c = peek(0);
      boolean sign = (c == '+' || c == '-') && "eEpP".indexOf(peek(-1)) >= 0;
      boolean separator = c == '\'' && digitSeparators && Character.digit(peek(1), 16) >= 0;
      int length = sign || separator || c == '.' ? 1 : nameCharacter();
      if (length == 0) {
        return;
      }
      at += length;
    }
  }

  /** An unclosed quote is a stray character, which a skipped group or an #error may hold. */
  private Token quoted(int start) {
    Kind kind = peek(0) == '"' ? Kind.STRING : Kind.CHARACTER;
    int length = closingQuote();
    at += length + 1;
    return make(length == 0 ? Kind.STRAY : kind, text.substring(start, at), start);
  }

  /** How far ahead the quote that stands here is closed, or 0. */
  private int closingQuote() {
    int which = peek(0) == '"' ? 0 : 1;
    int ahead = 1;
    for (; at >= unclosedUpTo[which] && peek(ahead) != '\n'; ahead++) {
      if (peek(ahead) == peek(0)) {
        return ahead;
      }
      if (peek(ahead) == '\\' && peek(ahead + 1) != '\n') {
        ahead++;
      }
    }
    unclosedUpTo[which] = Math.max(unclosedUpTo[which], at + ahead);
    return 0;
  }
}
