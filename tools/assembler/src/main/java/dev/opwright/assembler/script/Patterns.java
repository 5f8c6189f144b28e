package dev.opwright.assembler.script;

import dev.opwright.assembler.decide.PlacedSection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Matches and sorts input sections by a script's patterns. */
final class Patterns {
  private Patterns() {}

  /** The pattern that takes a section; null if none does. */
  static Script.@Nullable Wanted match(Script.Inputs inputs, String file, String section) {
    for (Script.Wanted wanted : inputs.sections()) {
      if (matches(wanted.pattern(), section)
          && matchesFile(inputs.file(), file)
          && !excludes(inputs.exceptFiles(), file)
          && !excludes(wanted.exceptFiles(), file)) {
        return wanted;
      }
    }
    return null;
  }

  private static boolean excludes(List<String> patterns, String file) {
    return !patterns.isEmpty()
        && patterns.stream().anyMatch(it -> matchesFile(it, file) || matchesFile(it + ":", file));
  }

  /**
   * {@code ARCHIVE:MEMBER} names both, where either may be left out. A source counts as its object.
   */
  static boolean matchesFile(String pattern, String file) {
    if (pattern.equals("*")) {
      return true;
    }
    int open = file.endsWith(")") ? file.lastIndexOf('(') : -1;
    String archive = open < 0 ? "" : file.substring(0, open);
    String member = open < 0 ? file : file.substring(open + 1, file.length() - 1);
    int colon = pattern.indexOf(':');
    String wanted = pattern.substring(colon + 1);
    return (colon < 0
            || matches(pattern.substring(0, colon), archive) && (colon == 0) == archive.isEmpty())
        && (wanted.isEmpty()
            || matches(wanted, member)
            || matches(wanted, member.replaceFirst("\\.\\w+$", ".o")));
  }

  /** As a shell does, with {@code *}, {@code ?} and {@code [a-z]}. */
  static boolean matches(String pattern, String text) {
    int star = -1;
    int resume = 0;
    int at = 0;
    for (int index = 0; index < text.length(); ) {
      int next = at < pattern.length() ? step(pattern, at, text.charAt(index)) : -1;
      if (at < pattern.length() && pattern.charAt(at) == '*') {
        star = ++at;
        resume = index;
      } else if (next >= 0) {
        at = next;
        index++;
      } else if (star < 0) {
        return false;
      } else {
        at = star;
        index = ++resume;
      }
    }
    while (at < pattern.length() && pattern.charAt(at) == '*') {
      at++;
    }
    return at == pattern.length();
  }

  /** Where the pattern goes on if it takes a character; otherwise -1. */
  private static int step(String pattern, int at, char c) {
    int close = pattern.charAt(at) == '[' ? pattern.indexOf(']', at + 2) : -1;
    if (close < 0) {
      return pattern.charAt(at) == '?' || pattern.charAt(at) == c ? at + 1 : -1;
    }
    boolean negated = "!^".indexOf(pattern.charAt(at + 1)) >= 0;
    boolean found = false;
    for (int index = at + (negated ? 2 : 1); index < close; index++) {
      int last = index + 2 < close && pattern.charAt(index + 1) == '-' ? index + 2 : index;
      found |= c >= pattern.charAt(index) && c <= pattern.charAt(last);
      index = last;
    }
    return found != negated ? close + 1 : -1;
  }

  /** Sorts what one description has taken. Sections of patterns without a sort stay last. */
  static void sort(Script.Inputs inputs, List<PlacedSection> parts) {
    List<String> orders =
        inputs.sections().stream()
            .map(Script.Wanted::orders)
            .filter(it -> !it.isEmpty())
            .findFirst()
            .orElse(List.of());
    if (!orders.isEmpty()) {
      Comparator<PlacedSection> order =
          orders.stream().map(Patterns::order).reduce(Comparator::thenComparing).orElseThrow();
      Map<Boolean, List<PlacedSection>> plain =
          parts.stream()
              .collect(
                  Collectors.partitioningBy(
                      it ->
                          Objects.requireNonNull(match(inputs, it.file(), it.section.title()))
                              .orders()
                              .isEmpty()));
      parts.clear();
      Objects.requireNonNull(plain.get(false)).stream().sorted(order).forEach(parts::add);
      parts.addAll(Objects.requireNonNull(plain.get(true)));
    }
    if (inputs.sortsFiles()) {
      parts.sort(Comparator.comparing(PlacedSection::file));
    }
  }

  private static Comparator<PlacedSection> order(String word) {
    return switch (word) {
      case "SORT_BY_ALIGNMENT" -> Comparator.comparingLong(it -> -it.section.alignment());
      case "SORT_BY_INIT_PRIORITY" -> Comparator.comparingLong(Patterns::priority);
      case "SORT_NONE" -> (_, _) -> 0;
      default -> Comparator.comparing(it -> it.section.title());
    };
  }

  /** That of a constructor, or else the number that ends the name. */
  private static long priority(PlacedSection part) {
    String last = part.section.title().substring(part.section.title().lastIndexOf('.') + 1);
    return part.section.attributes().priority() == 0 && last.matches("\\d{1,9}")
        ? Long.parseLong(last)
        : part.section.attributes().priority();
  }
}
