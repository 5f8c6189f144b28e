package dev.opwright.driver;

import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;

/** Writes what a file is made from as a rule for {@code make}. */
public final class Dependencies {
  private Dependencies() {}

  /** A name as a Makefile must spell it. */
  public static String quoted(String name) {
    return name.replaceAll("(\\\\*)([ \\t])", "$1$1\\\\$2").replace("#", "\\#").replace("$", "$$");
  }

  /**
   * @param target as it is to be written
   * @param withEmptyRules whether each header gets a rule too, so that it may be deleted
   */
  public static String rule(
      String target, List<Path> sources, Collection<Path> headers, boolean withEmptyRules) {
    var all = new LinkedHashSet<>(sources);
    all.addAll(headers);
    var text = new StringBuilder(target).append(':');
    all.forEach(
        it ->
            text.append(it.equals(sources.getFirst()) ? " " : " \\\n ")
                .append(quoted(it.toString())));
    text.append('\n');
    all.stream()
        .filter(it -> withEmptyRules && !sources.contains(it))
        .forEach(it -> text.append(quoted(it.toString())).append(":\n"));
    return text.toString();
  }
}
