package dev.opwright.diagnostics;

/** Half-open character offsets into one source. */
public record Span(Source source, int start, int end) {
  /** The line of the start, counted from 1. */
  public int line() {
    return source.lineOf(start);
  }

  /** The column of the start, counted from 1. */
  public int column() {
    return start - source.startOfLine(line()) + 1;
  }

  public String text() {
    return source.text().substring(start, end);
  }

  /** From this start to the end of {@code last}; just this span if that lies elsewhere. */
  public Span to(Span last) {
    return last.source == source && last.end >= end ? new Span(source, start, last.end) : this;
  }

  @Override
  public String toString() {
    return source.name() + ":" + line() + ":" + column();
  }
}
