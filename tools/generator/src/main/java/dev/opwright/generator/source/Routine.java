package dev.opwright.generator.source;

import dev.opwright.generator.text.Template;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A function. Its body is Java, kept to what {@link CSyntax} can turn into C: {@code long} is 64
 * bits whose sign never matters, and {@code StringBuilder} is a place to print to.
 *
 * @param comment lines of {@code //} comments, each with its line break
 */
record Routine(String name, String comment, Signature signature, String body) {
  private static final Pattern DEFINITION =
      Pattern.compile(
          "((?:^//.*\n)*)^(static|reads|writes) (\\w+) (\\w+)\\((.*)\\) \\{\n((?s:.*?))\n}$",
          Pattern.MULTILINE);

  /** Literals and comments match too, so that nothing within them is taken for a call. */
  static final String SKIPPED = "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)'|//.*";

  private static final Pattern CALL = Pattern.compile(SKIPPED + "|(?<![.\\w])(\\w+)\\(");

  /** The functions of a bundled file, where each starts with its {@link Signature.State}. */
  static List<Routine> library(String file) {
    return DEFINITION
        .matcher(Template.bundled("runtime/" + file + ".txt").text())
        .results()
        .map(
            it -> {
              var state = Signature.State.valueOf(it.group(2).toUpperCase(Locale.ROOT));
              var signature = new Signature(state, it.group(3), it.group(5));
              return new Routine(it.group(4), it.group(1), signature, it.group(6));
            })
        .toList();
  }

  static List<String> callsIn(String code) {
    return CALL.matcher(code).results().map(it -> it.group(1)).filter(Objects::nonNull).toList();
  }
}
