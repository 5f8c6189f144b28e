package dev.opwright.generator.text;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes identifiers from any text, and keeps those of one scope apart. */
public final class Identifiers {
  private static final Pattern WORD = Pattern.compile("[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z0-9]+");
  private static final int MAX_WORDS = 12;

  /** By letters and digits alone, so that names stay apart in every spelling. */
  private final Map<String, Integer> uses = new HashMap<>();

  public Identifiers(String... reserved) {
    Arrays.stream(reserved).forEach(this::unique);
  }

  /** The name, or the name with the first number from 2 that makes it new. */
  public String unique(String name) {
    String found = name;
    while (uses.putIfAbsent(essence(found), 1) != null) {
      found = name + "_" + uses.merge(essence(name), 1, Integer::sum);
    }
    return found;
  }

  static String essence(String name) {
    return name.replaceAll("(?<![0-9])_|_(?![0-9])", "").toLowerCase(Locale.ROOT);
  }

  private static List<String> words(String text) {
    return WORD.matcher(text).results().limit(MAX_WORDS).map(it -> it.group()).toList();
  }

  /** As in {@code ld_at_hl}; it starts with a letter, that of {@code otherwise} if need be. */
  public static String snake(String text, String otherwise) {
    String name = String.join("_", words(text)).toLowerCase(Locale.ROOT);
    return name.isEmpty() || Character.isDigit(name.charAt(0)) ? otherwise + name : name;
  }

  /** As in {@code LD_AT_HL}. */
  public static String constant(String text, String otherwise) {
    return snake(text, otherwise).toUpperCase(Locale.ROOT);
  }

  /** As in {@code LdAtHl}, to follow another word. */
  public static String capitalised(String text) {
    return words(text).stream()
        .map(it -> Character.toUpperCase(it.charAt(0)) + it.substring(1).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }

  /** Text that is safe within a line comment of Java, C, Verilog or GNU as. */
  public static String comment(String text) {
    return text.replaceAll("\\s+", " ")
        .replace('\\', '/')
        .replaceAll("[^ -~]", ".")
        .replaceAll("\\?(?=\\?)|\\*(?=/)|/(?=\\*)", "$0 ")
        .strip();
  }
}
