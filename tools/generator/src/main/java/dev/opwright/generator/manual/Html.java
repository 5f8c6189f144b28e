package dev.opwright.generator.manual;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Pieces of markup. Text is escaped where it enters. */
final class Html {
  private Html() {}

  static String text(Object text) {
    return String.valueOf(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replaceAll("[\\p{Cntrl}&&[^\n\t]]", "\ufffd");
  }

  static String code(Object text) {
    return "<code>" + text(text) + "</code>";
  }

  static String link(String id, String markup) {
    return "<a href=\"#" + id + "\">" + markup + "</a>";
  }

  /** A table of cells in markup; nothing if it has no rows. */
  static String table(List<String> heads, List<List<String>> rows) {
    if (rows.isEmpty()) {
      return "";
    }
    String body = rows.stream().map(row -> row("td", row)).collect(Collectors.joining());
    return "<div class=\"scrolls\"><table>" + row("th", heads) + body + "</table></div>\n";
  }

  private static String row(String tag, List<String> cells) {
    return cells.stream()
        .map(it -> "<" + tag + ">" + it + "</" + tag + ">")
        .collect(Collectors.joining("", "<tr>", "</tr>\n"));
  }

  static String percent(double share) {
    return share > 0 && share < 0.0001
        ? "under 0.01%"
        : share < 1 && share > 0.9999
            ? "over 99.99%"
            : String.format(Locale.ROOT, "%.2f", 100 * share).replaceAll("\\.?0+$", "") + "%";
  }
}
