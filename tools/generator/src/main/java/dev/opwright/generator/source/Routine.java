package dev.opwright.generator.source;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A function of generated code.
 *
 * @param comment lines of {@code //} comments, each with its line break
 */
public record Routine(String name, String comment, String head, String body) {
  private static final Pattern DEFINITION =
      Pattern.compile(
          "((?:^//.*\n)*)^((?:private|static) .*?(\\w+)\\(.*\\)) \\{\n((?s:.*?))\n}$",
          Pattern.MULTILINE);

  /** Literals and comments match too, so that nothing within them is taken for a call. */
  static final String SKIPPED = "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)'|//.*";

  private static final Pattern CALL = Pattern.compile(SKIPPED + "|(?<![.\\w])(\\w+)\\(");

  static List<Routine> allIn(String library) {
    return DEFINITION
        .matcher(library)
        .results()
        .map(it -> new Routine(it.group(3), it.group(1), it.group(2), it.group(4)))
        .toList();
  }

  public static String definitions(List<Routine> routines) {
    return String.join(
        "\n\n",
        routines.stream().map(it -> it.comment + it.head + " {\n" + it.body + "\n}").toList());
  }

  static List<String> callsIn(String code) {
    return CALL.matcher(code).results().map(it -> it.group(1)).filter(Objects::nonNull).toList();
  }
}
