package dev.opwright.il;

import java.util.HashMap;
import java.util.Map;

/** Hands out names that differ from one another. */
public final class Names {
  private final Map<String, Integer> lastSuffix = new HashMap<>();

  /** The wish itself if it is free, or else the wish with a number after a dot. */
  public String claim(String wish) {
    Integer suffix = lastSuffix.putIfAbsent(wish, 0);
    if (suffix == null) {
      return wish;
    }
    String name;
    do {
      suffix++;
      name = wish + "." + suffix;
    } while (lastSuffix.putIfAbsent(name, 0) != null);
    lastSuffix.put(wish, suffix);
    return name;
  }

  /** Whether a name needs no quotes in the text. */
  public static boolean isPlain(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      boolean letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.';
      if (!letter && (i == 0 || !(c == '$' || (c >= '0' && c <= '9')))) {
        return false;
      }
    }
    return !name.isEmpty();
  }
}
