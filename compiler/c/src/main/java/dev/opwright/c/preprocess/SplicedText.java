package dev.opwright.c.preprocess;

import dev.opwright.diagnostics.Source;
import java.util.Map;
import java.util.TreeMap;

/** A source after the first two phases of translation: with no trigraphs and no continued lines. */
final class SplicedText {
  private static final String TRIGRAPHS = "=(/)'<!>-";
  private static final String MEANINGS = "#[\\]^{|}~";

  final Source source;
  final String text;

  /** From an offset in the text on, how many characters of the source have been dropped. */
  private final TreeMap<Integer, Integer> dropped = new TreeMap<>();

  SplicedText(Source source, boolean trigraphs) {
    this.source = source;
    String raw = source.text();
    boolean plain = raw.indexOf('\\') < 0 && !(trigraphs && raw.contains("??"));
    this.text = plain ? raw : splice(raw, trigraphs);
  }

  private String splice(String raw, boolean trigraphs) {
    var out = new StringBuilder(raw.length());
    int from = 0;
    for (int at = next(raw, 0, trigraphs); at >= 0; at = next(raw, at, trigraphs)) {
      int trigraph =
          trigraphs && raw.startsWith("??", at) && at + 2 < raw.length()
              ? TRIGRAPHS.indexOf(raw.charAt(at + 2))
              : -1;
      char meaning = trigraph < 0 ? raw.charAt(at) : MEANINGS.charAt(trigraph);
      int after = at + (trigraph < 0 ? 1 : 3);
      // As in gcc, blanks that an editor left after the backslash do not count.
      int end = after;
      while (meaning == '\\'
          && end < raw.length()
          && (raw.charAt(end) == ' ' || raw.charAt(end) == '\t')) {
        end++;
      }
      boolean continues = meaning == '\\' && raw.startsWith("\n", end);
      if (continues || trigraph >= 0) {
        out.append(raw, from, at).append(continues ? "" : String.valueOf(meaning));
        after = continues ? end + 1 : after;
        from = after;
        dropped.put(out.length(), after - out.length());
      }
      at = after;
    }
    return from == 0 ? raw : out.append(raw, from, raw.length()).toString();
  }

  private static int next(String raw, int from, boolean trigraphs) {
    if (!trigraphs) {
      return raw.indexOf('\\', from);
    }
    for (int at = from; at < raw.length(); at++) {
      if (raw.charAt(at) == '\\' || raw.charAt(at) == '?') {
        return at;
      }
    }
    return -1;
  }

  /** The offset in the source of a character of the text. */
  int original(int offset) {
    Map.Entry<Integer, Integer> before = dropped.floorEntry(offset);
    return before == null ? offset : offset + before.getValue();
  }
}
