package dev.opwright.diagnostics;

/** Turns findings into text: {@code file:line:column: error[CODE]: ...}, the line and a caret. */
public enum Renderer {
  PLAIN,
  /** With ANSI colours, for a terminal. */
  COLOURED;

  private static final int MAX_SHOWN = 160;

  public String render(Iterable<? extends Diagnostic> findings) {
    var out = new StringBuilder();
    for (Diagnostic finding : findings) {
      out.append(render(finding));
    }
    return out.toString();
  }

  /** One finding, ending in a line feed. */
  public String render(Diagnostic finding) {
    var out = new StringBuilder();
    String colour =
        switch (finding.severity()) {
          case ERROR -> "1;31";
          case WARNING -> "1;33";
          case NOTE -> "1;36";
        };
    String label = finding.severity().label() + "[" + finding.code().id() + "]";
    String head = paint(colour, label) + ": " + printable(finding.message()) + "\n";
    switch (finding) {
      case Diagnostic.OfBuild _ -> out.append(head);
      case Diagnostic.AtPlace placed -> {
        out.append(placed.span()).append(": ").append(head);
        quote(placed.span(), colour, out);
        for (Diagnostic.Related related : placed.related()) {
          out.append(related.span()).append(": ").append(paint("1;36", "note")).append(": ");
          out.append(printable(related.message())).append('\n');
          quote(related.span(), "1;36", out);
        }
      }
    }
    String help = finding.help();
    if (help != null) {
      out.append("  ").append(paint("1", "help")).append(": ");
      out.append(printable(help)).append('\n');
    }
    return out.toString();
  }

  private void quote(Span span, String colour, StringBuilder out) {
    String line = span.source().line(span.line());
    int column = Math.min(span.column() - 1, line.length());
    int from = line.length() > MAX_SHOWN ? Math.max(0, column - MAX_SHOWN / 2) : 0;
    int to = Math.min(line.length(), from + MAX_SHOWN);
    out.append("  ").append(printable(line.substring(from, to))).append("\n  ");
    for (int at = from; at < column; at++) {
      // Tabs are repeated so that the caret lines up at any tab width.
      out.append(line.charAt(at) == '\t' ? '\t' : ' ');
    }
    int width = Math.max(1, Math.min(span.end() - span.start(), to - column));
    out.append(paint(colour, "^".repeat(width))).append('\n');
  }

  private String paint(String colour, String text) {
    return this == COLOURED ? "\u001b[" + colour + "m" + text + "\u001b[0m" : text;
  }

  /** Keeps a user's control characters from acting on the terminal, and marks raw bytes. */
  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\t\\n]]", "?").replaceAll("\\p{Cs}", "\uFFFD");
  }
}
