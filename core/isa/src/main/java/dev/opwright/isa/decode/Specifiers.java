package dev.opwright.isa.decode;

import dev.opwright.isa.tree.Grammar;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fills the {@code %} specifiers of a format with values, as Edigen does. */
public final class Specifiers {
  /** What a format turns into. */
  public interface Sink {
    void text(String text);

    /** The text of a value, by its position in the format; null if the value is a bit field. */
    @Nullable String textOf(int value);

    /** A value takes the place of a specifier. A text is then expanded in its turn. */
    void fill(int value, char letter, int digits);
  }

  /** A doubled mark, a number with a count of digits, or any one character. */
  private static final Pattern SPECIFIER =
      Pattern.compile("%(?:%|0([0-9]{0,2})([xXd])|(.))", Pattern.DOTALL);

  private final int values;
  private final Sink sink;
  private int next;

  private Specifiers(int values, Sink sink) {
    this.values = values;
    this.sink = sink;
  }

  /** Surplus values are dropped, and surplus specifiers stay as they are. */
  public static void expand(Grammar.Format format, Sink sink) {
    new Specifiers(format.values().size(), sink).expand(format.text());
  }

  /** A text's specifiers alone; texts with the same ones take values in the same way. */
  public static String in(String text) {
    return SPECIFIER.matcher(text).results().map(it -> it.group()).collect(Collectors.joining());
  }

  private void expand(String text) {
    int done = 0;
    for (var found = SPECIFIER.matcher(text); found.find(); done = found.end()) {
      sink.text(text.substring(done, found.start()));
      if (found.group().equals("%%")) {
        sink.text("%");
      } else if (next == values) {
        sink.text(found.group());
      } else {
        int value = next++;
        String digits = found.group(1) == null ? "" : found.group(1);
        sink.fill(value, text.charAt(found.end() - 1), Integer.parseInt("0" + digits));
        String inserted = sink.textOf(value);
        if (inserted != null) {
          expand(inserted);
        }
      }
    }
    sink.text(text.substring(done));
  }
}
