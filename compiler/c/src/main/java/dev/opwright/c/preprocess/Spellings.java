package dev.opwright.c.preprocess;

import dev.opwright.c.options.Standard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keywords of one edition of C, the punctuators, and one copy of each other word. */
public final class Spellings {
  record Entry(Kind kind, String text) {}

  /** By their first character, the longest first. */
  private static final Entry[][] PUNCTUATORS = punctuators();

  private final Map<String, Entry> words = new HashMap<>(1024);

  public Spellings(Standard standard) {
    for (Kind kind : Kind.values()) {
      for (String text : kind.spellings()) {
        if (kind.isWord() && isKeyword(text, standard)) {
          words.put(text, new Entry(kind, text));
        }
      }
    }
  }

  private static boolean isKeyword(String text, Standard standard) {
    return switch (text) {
      case "asm" -> standard.gnu();
      case "inline" -> standard.gnu() || standard.year() >= 1999;
      case "restrict" -> standard.year() >= 1999;
      case "typeof", "typeof_unqual" -> standard.gnu() || standard.isC23();
      case "alignas", "alignof", "static_assert" ->
          standard.isC23() || standard.gnu() && standard.year() >= 2017;
      case "constexpr", "thread_local" -> standard.isC23();
      default -> true;
    };
  }

  private static Entry[][] punctuators() {
    var table = new Entry[128][0];
    for (Kind kind : Kind.values()) {
      for (String text : kind.isWord() ? List.<String>of() : kind.spellings()) {
        var row = new ArrayList<>(List.of(table[text.charAt(0)]));
        int at = 0;
        while (at < row.size() && row.get(at).text().length() > text.length()) {
          at++;
        }
        row.add(at, new Entry(kind, text));
        table[text.charAt(0)] = row.toArray(new Entry[0]);
      }
    }
    return table;
  }

  Entry word(String text) {
    Entry entry = words.get(text);
    if (entry == null) {
      entry = new Entry(Kind.NAME, text);
      words.put(text, entry);
    }
    return entry;
  }

  /** The longest punctuator that starts at an offset, if any. */
  static @Nullable Entry punctuator(String text, int at) {
    char first = text.charAt(at);
    if (first < PUNCTUATORS.length) {
      for (Entry entry : PUNCTUATORS[first]) {
        if (text.startsWith(entry.text(), at)) {
          return entry;
        }
      }
    }
    return null;
  }
}
