package dev.opwright.diagnostics.scan;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Splits text into tokens. A language extends it and overrides what differs. */
public abstract class Lexer {
  /** The marks around a block comment, and whether such comments nest. */
  public record BlockComment(String open, String close, boolean nests) {}

  private final Map<Character, List<String>> symbolsByStart;
  private final List<String> lineComments;
  private final List<BlockComment> blockComments;

  /** Of several symbols that match, the longest wins. */
  protected Lexer(
      List<String> symbols, List<String> lineComments, List<BlockComment> blockComments) {
    this.symbolsByStart = symbols.stream().collect(Collectors.groupingBy(it -> it.charAt(0)));
    this.lineComments = lineComments;
    this.blockComments = blockComments;
  }

  protected boolean startsWord(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  }

  protected boolean continuesWord(char c) {
    return startsWord(c) || isDigit(c);
  }

  protected boolean isQuote(char c) {
    return c == '"';
  }

  /** Whether a backslash keeps the next character from closing a string. */
  protected boolean hasEscapes() {
    return true;
  }

  /** Sees each block comment, with its marks. */
  protected void blockComment(Span comment, Diagnostics findings) {}

  /** By default, as many as a heap of 512 MiB holds. */
  protected int maxTokens() {
    return 3_000_000;
  }

  /** Where the number at {@code start} ends; {@code start} itself if none starts there. */
  protected int endOfNumber(String text, int start) {
    int at = start;
    if (isDigit(text.charAt(at))) {
      while (at < text.length() && continuesWord(text.charAt(at))) {
        at++;
      }
    }
    return at;
  }

  protected static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  /** The tokens of a whole source, ending with one of kind END. */
  public final List<Token> scan(Source source, Diagnostics findings) {
    return scan(source.span(0, source.text().length()), findings);
  }

  /** The tokens of a part of a source, ending with one of kind END. */
  public final List<Token> scan(Span part, Diagnostics findings) {
    Source source = part.source();
    String text = source.text();
    var tokens = new ArrayList<Token>();
    boolean startsLine = true;
    int previousEnd = part.start();
    int at = part.start();
    while (at < part.end()) {
      char c = text.charAt(at);
      int start = at;
      if (c == ' ' || c == '\t' || c == '\n' || c == '\f' || c == '\u00a0' || c == '\u001a') {
        startsLine |= c == '\n';
        at++;
        continue;
      }
      at = endOfComment(part, start, findings);
      if (at > start) {
        startsLine |= text.indexOf('\n', start, at) >= 0;
        continue;
      }
      Kind kind;
      String spelling = null;
      if (isQuote(c)) {
        kind = Kind.STRING;
        at = endOfString(part, start);
        spelling = text.substring(start + 1, at);
        if (at < part.end() && text.charAt(at) == c) {
          at++;
        } else {
          findings.add(
              FileCode.UNCLOSED.at(
                  source.span(start, at),
                  "this string never ends",
                  "close it with " + c + " on the same line"));
        }
      } else if ((at = Math.min(part.end(), endOfNumber(text, start))) > start) {
        kind = Kind.NUMBER;
      } else if (startsWord(c)) {
        kind = Kind.WORD;
        do {
          at++;
        } while (at < part.end() && continuesWord(text.charAt(at)));
      } else if (!(spelling = symbolAt(part, start)).isEmpty()) {
        kind = Kind.SYMBOL;
        at += spelling.length();
      } else {
        at = skipStray(part, start, findings);
        continue;
      }
      if (tokens.size() == maxTokens()) {
        String message = "the file has over " + maxTokens() + " tokens";
        throw FileCode.TOO_LARGE.refusal(
            source.span(start, at), message, "split it into several files");
      }
      spelling = spelling == null ? text.substring(start, at) : spelling;
      tokens.add(
          new Token(kind, spelling, source.span(start, at), startsLine, start > previousEnd));
      startsLine = false;
      previousEnd = at;
    }
    tokens.add(new Token(Kind.END, "", source.span(previousEnd, previousEnd), true, true));
    return tokens;
  }

  private String symbolAt(Span part, int start) {
    String text = part.source().text();
    String longest = "";
    for (String symbol : symbolsByStart.getOrDefault(text.charAt(start), List.of())) {
      if (symbol.length() > longest.length()
          && start + symbol.length() <= part.end()
          && text.startsWith(symbol, start)) {
        longest = symbol;
      }
    }
    return longest;
  }

  private int endOfString(Span part, int start) {
    String text = part.source().text();
    int at = start + 1;
    while (at < part.end() && text.charAt(at) != text.charAt(start) && text.charAt(at) != '\n') {
      boolean escape = hasEscapes() && text.charAt(at) == '\\' && at + 1 < part.end();
      at += escape && text.charAt(at + 1) != '\n' ? 2 : 1;
    }
    return at;
  }

  private int endOfComment(Span part, int start, Diagnostics findings) {
    String text = part.source().text();
    for (String mark : lineComments) {
      if (text.startsWith(mark, start)) {
        int end = text.indexOf('\n', start, part.end());
        return end < 0 ? part.end() : end;
      }
    }
    for (BlockComment comment : blockComments) {
      if (text.startsWith(comment.open(), start)) {
        int end = endOfBlock(part, start, comment, findings);
        blockComment(part.source().span(start, end), findings);
        return end;
      }
    }
    return start;
  }

  private static int endOfBlock(Span part, int start, BlockComment comment, Diagnostics findings) {
    String text = part.source().text();
    int at = start + comment.open().length();
    int depth = 1;
    while (depth > 0 && at < part.end()) {
      if (text.startsWith(comment.close(), at)) {
        depth--;
        at += comment.close().length();
      } else if (comment.nests() && text.startsWith(comment.open(), at)) {
        depth++;
        at += comment.open().length();
      } else {
        at++;
      }
    }
    if (depth > 0) {
      Span opening = part.source().span(start, start + comment.open().length());
      findings.add(
          FileCode.UNCLOSED.at(
              opening, "this comment never ends", "close it with " + comment.close()));
    }
    return Math.min(at, part.end());
  }

  private static int skipStray(Span part, int start, Diagnostics findings) {
    String text = part.source().text();
    int point = text.codePointAt(start);
    int end = start + 1;
    while (point > 0x7f && end < part.end() && text.charAt(end) > 0x7f) {
      end++;
    }
    String what =
        Source.isRawByte(point)
            ? "a byte that is not UTF-8"
            : "the character `%c` (U+%04X)".formatted(point, point);
    findings.add(
        FileCode.STRAY_CHARACTER.at(
            part.source().span(start, end),
            what + " has no meaning here",
            "remove it, or move it into a comment"));
    return end;
  }
}
