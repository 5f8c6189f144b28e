package dev.opwright.assembler.dis;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lines of source on their way to a sink. */
final class SourceText {
  private static final String INDENT = "        ";

  private final Consumer<CharSequence> sink;
  private final @Nullable String commentMark;
  private final StringBuilder out = new StringBuilder();
  private @Nullable String anchor;
  private boolean isAtGap = true;

  SourceText(Consumer<CharSequence> sink, @Nullable String commentMark) {
    this.sink = sink;
    this.commentMark = commentMark;
  }

  /** Gives the next statement a label on its own line. */
  void anchor(@Nullable String label) {
    anchor = label;
  }

  /** A statement that leaves the anchor to the next. */
  void directive(String text) {
    line(INDENT + text);
  }

  void statement(String text) {
    line(anchor == null ? INDENT + text : anchor + ": " + text);
    anchor = null;
  }

  void statement(String text, String comment) {
    statement(
        comment.isEmpty() || commentMark == null
            ? text
            : text + "  " + commentMark + " " + comment.replaceAll("\\p{Cntrl}", " "));
  }

  /** A line that starts in the first column. */
  void line(String text) {
    out.append(text).append('\n');
    isAtGap = false;
    if (out.length() >= Lines.PIECE) {
      flush();
    }
  }

  /** An empty line, unless one has just been written. */
  void gap() {
    if (!isAtGap) {
      line("");
      isAtGap = true;
    }
  }

  void flush() {
    sink.accept(out);
    out.setLength(0);
  }
}
