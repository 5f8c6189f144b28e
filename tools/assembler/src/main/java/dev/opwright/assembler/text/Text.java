package dev.opwright.assembler.text;

import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.diagnostics.Code;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** A piece of source that knows its place. Positions are offsets into its origin's characters. */
public record Text(Origin origin, int start, int end) {
  /** A longer chain of calls shows only its two ends. */
  private static final int MAX_TRAIL = 8;

  /** Text that is in no file, such as the value of an option. */
  public static Text of(String name, String chars) {
    Source source = Source.of(name, chars);
    return new Text(Origin.of(source), 0, source.text().length());
  }

  public String chars() {
    return origin.chars();
  }

  /** The character at a position, or zero past the end. */
  public char at(int position) {
    return position < end ? origin.chars().charAt(position) : '\0';
  }

  public char first() {
    return at(start);
  }

  public boolean isEmpty() {
    return start >= end;
  }

  public boolean startsLine() {
    return start == 0 || chars().charAt(start - 1) == '\n';
  }

  public boolean hasAt(int position, String word) {
    return position + word.length() <= end
        && chars().regionMatches(true, position, word, 0, word.length());
  }

  /** Whether it is this word, in any letter case. */
  public boolean is(String word) {
    return end - start == word.length() && hasAt(start, word);
  }

  public int skipSpace(int from) {
    String chars = origin.chars();
    int at = from;
    while (at < end && chars.charAt(at) <= ' ') {
      at++;
    }
    return at;
  }

  public Text part(int from, int to) {
    return new Text(origin, from, to);
  }

  /** The part between two positions, without space at its ends. */
  public Text trimmed(int from, int to) {
    int first = Math.min(skipSpace(from), to);
    int last = to;
    while (last > first && origin.chars().charAt(last - 1) <= ' ') {
      last--;
    }
    return new Text(origin, first, last);
  }

  /** What follows a position, without space at its ends. */
  public Text after(int position) {
    return trimmed(Math.min(position, end), end);
  }

  public Span span() {
    int from = origin.sourceOffset(start);
    return origin.source().span(from, Math.max(from, origin.sourceOffset(end)));
  }

  /** A finding here, with the scope and the chain of includes and macro calls. */
  public Diagnostic.AtPlace finding(Code code, String message) {
    var related = new ArrayList<Diagnostic.Related>();
    for (Trail step = origin.trail(); step != null; step = step.place().origin.trail()) {
      var next = new Diagnostic.Related(step.place().span(), step.explanation());
      if (related.isEmpty() || !related.getLast().equals(next)) {
        related.add(next);
      }
    }
    if (related.size() > MAX_TRAIL) {
      related.subList(MAX_TRAIL / 2, related.size() - MAX_TRAIL / 2).clear();
    }
    if (origin.scope() != null) {
      related.add(origin.scope());
    }
    if (origin.source().call() instanceof Span statement) {
      related.add(new Diagnostic.Related(statement, "in the assembly that is given here"));
    }
    return new Diagnostic.AtPlace(code, span(), message, null, related);
  }

  /** A finding here that ends the work on this statement. */
  public Refusal mistake(Code code, String message) {
    return new Refusal(finding(code, message));
  }

  public Refusal mistake(Code code, String message, @Nullable String help) {
    return new Refusal(finding(code, message).withHelp(help));
  }

  /** In backquotes, and shortened, for a message. */
  public String quoted() {
    return "`" + (end - start > 60 ? part(start, start + 57) + "..." : toString()) + "`";
  }

  @Override
  public String toString() {
    return isEmpty() ? "" : origin.chars().substring(start, end);
  }
}
