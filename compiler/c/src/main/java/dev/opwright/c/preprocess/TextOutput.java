package dev.opwright.c.preprocess;

import org.jspecify.annotations.Nullable;

/** Writes tokens as text that gives the same tokens again, each on the line that it came from. */
public final class TextOutput {
  /** A longer gap gets a line marker. */
  private static final int MAX_BLANK_LINES = 8;

  private static final int MAX_INDENT = 80;

  private final StringBuilder out = new StringBuilder();
  private final boolean markers;
  private final boolean assembly;
  private String file = "";
  private int line;
  private int written;
  private @Nullable Token previous;
  private @Nullable Token lineStart;

  private TextOutput(boolean markers, boolean assembly) {
    this.markers = markers;
    this.assembly = assembly;
  }

  /**
   * Assembly gets no line markers; the lines of its main file keep their numbers where they can.
   */
  public static String of(Preprocessor tokens, boolean markers, boolean assembly) {
    var output = new TextOutput(markers && !assembly, assembly);
    for (Token token = tokens.next(); !token.is(Kind.END); token = tokens.next()) {
      output.write(token, tokens.lineStart());
    }
    output.endLine();
    return output.out.toString();
  }

  private void write(Token token, @Nullable Token start) {
    boolean starts = start != lineStart && !token.is(Kind.PRAGMA);
    if (starts || previous == null || token.is(Kind.PRAGMA)) {
      Token place = starts && start != null ? start : token.outermost();
      lineStart = starts ? start : lineStart;
      endLine();
      moveTo(place.fileName(), place.line(), place);
      out.repeat(' ', starts ? Math.min(place.column() - 1, MAX_INDENT) : 0);
    } else if (token.has(Token.AFTER_SPACE) || wouldJoin(previous, token)) {
      out.append(' ');
    }
    out.append(token.text());
    previous = token;
    if (token.is(Kind.PRAGMA)) {
      endLine();
    }
  }

  private void endLine() {
    if (previous != null) {
      out.append('\n');
      line++;
      written++;
      previous = null;
    }
  }

  private void moveTo(String name, int number, Token place) {
    int gap = number - line;
    if (assembly) {
      gap =
          place.file.includedAt == null
              ? Math.clamp(number - 1 - written, 0, place.file.spliced.source.lineCount())
              : 0;
    } else if (!markers) {
      gap = 0;
    } else if (!name.equals(file) || gap < 0 || gap > MAX_BLANK_LINES) {
      out.append("# ")
          .append(number)
          .append(' ')
          .append(LineCursor.quote(name))
          .append(place.file.system ? " 3\n" : "\n");
      gap = 0;
    }
    out.repeat('\n', gap);
    written += gap;
    file = name;
    line = number;
  }

  /** Whether two tokens would be read as others with no space between them. */
  private boolean wouldJoin(Token left, Token right) {
    if (left.file == right.file && left.end == right.start && left.call == right.call) {
      return false;
    }
    boolean wordy =
        right.kind().isWord()
            || right.is(Kind.NUMBER)
            || right.is(Kind.STRING)
            || right.is(Kind.CHARACTER);
    if (left.kind().isWord() || left.is(Kind.NUMBER)) {
      return wordy
          || !assembly && left.is(Kind.NUMBER) && ".+-".indexOf(right.text().charAt(0)) >= 0;
    }
    String both = left.text() + right.text();
    return both.startsWith("//")
        || both.startsWith("/*")
        || both.startsWith("..")
        || left.is(Kind.DOT) && right.is(Kind.NUMBER)
        || Spellings.punctuator(both, 0) instanceof Spellings.Entry joined
            && joined.text().length() > left.text().length();
  }
}
