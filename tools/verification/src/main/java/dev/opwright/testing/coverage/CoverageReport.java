package dev.opwright.testing.coverage;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The counts of one run or of several, and their file, which is both read by people and added up.
 */
public record CoverageReport(String description, List<Row> rows) {
  private static final String TITLE = "Coverage of ";
  private static final String END = "end";
  private static final Pattern TOTAL = Pattern.compile("(instruction|event|path)s: .*");
  private static final Pattern ROW =
      Pattern.compile("(\\d{1,18}|never|impossible) (instruction|event|path) (.*)");

  /** What is counted. An event is a hook, an interrupt or a timer. */
  public enum Kind {
    INSTRUCTION,
    EVENT,
    PATH;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** One line. Its text has single spaces, as it has when it is read. */
  public record Row(Kind kind, String text, long runs, boolean impossible) {
    public Row {
      text = squeezed(text);
    }
  }

  private static String squeezed(String text) {
    return text.replaceAll("[\\s\\v]+", " ").strip();
  }

  /** The totals, with a line for each kind that the description has. */
  public String summary() {
    var text = new StringBuilder(TITLE + description + "\n");
    for (Kind kind : Kind.values()) {
      List<Row> own = rows.stream().filter(it -> it.kind == kind).toList();
      long possible = own.stream().filter(it -> !it.impossible).count();
      long ran = own.stream().filter(it -> it.runs > 0).count();
      if (possible > 0) {
        text.append(
                "%ss: %s of %s (%s%%)".formatted(kind.word(), ran, possible, 100 * ran / possible))
            .append(
                possible == own.size() ? "" : ", and " + (own.size() - possible) + " impossible")
            .append('\n');
      }
    }
    return text.toString();
  }

  /** The whole file. */
  public String text() {
    var text = new StringBuilder(summary()).append('\n');
    for (Row row : rows) {
      String count =
          row.runs > 0 ? Long.toString(row.runs) : row.impossible ? "impossible" : "never";
      text.append("%10s  %-11s  %s\n".formatted(count, row.kind.word(), row.text));
    }
    return text.append(END).append('\n').toString();
  }

  /** Throws a {@link Refusal} for a file that is no whole report. */
  public static CoverageReport read(Source source) {
    return read(source, List.of());
  }

  /** Adds the counts of a file. Throws a {@link Refusal} unless it has the same rows. */
  public CoverageReport plus(Source source) {
    List<Row> more = read(source, rows).rows;
    var sums = new ArrayList<Row>();
    for (int at = 0; at < rows.size(); at++) {
      Row own = rows.get(at);
      long runs = own.runs + more.get(at).runs;
      if (Long.toString(runs).length() > 18) {
        throw CoverageCode.MALFORMED.refusal(source.name() + " makes a count too large", null);
      }
      sums.add(
          new Row(
              own.kind, own.text, runs, runs == 0 && (own.impossible || more.get(at).impossible)));
    }
    return new CoverageReport(description, sums);
  }

  private static CoverageReport read(Source source, List<Row> like) {
    String description = null;
    var rows = new ArrayList<Row>();
    boolean ended = false;
    for (int number = 1; number <= source.lineCount(); number++) {
      String line = squeezed(source.line(number));
      int start = source.startOfLine(number);
      Span place = source.span(start, start + source.line(number).length());
      Matcher row = ROW.matcher(line);
      if (line.isEmpty()
          || (description != null && rows.isEmpty() && TOTAL.matcher(line).matches())) {
        continue;
      } else if (description == null && line.startsWith(TITLE)) {
        description = line.substring(TITLE.length());
      } else if (description == null || ended || !(row.matches() || line.equals(END))) {
        throw CoverageCode.MALFORMED.refusal(
            place, "this is no line of a coverage report", "name a file that --isa-coverage wrote");
      } else {
        ended = line.equals(END);
        if (!ended) {
          rows.add(row(row));
        }
        if (!like.isEmpty() && (ended ? rows.size() != like.size() : !endsLike(rows, like))) {
          throw CoverageCode.OTHER_DESCRIPTION.refusal(
              place,
              "the earlier reports do not have this line here",
              "only reports of the same description add up; repeat the runs after changing it");
        }
      }
    }
    if (description == null || !ended || rows.isEmpty()) {
      throw new Refusal(
          Diagnostic.ofBuild(CoverageCode.MALFORMED, source.name() + " is empty or cut short"));
    }
    return new CoverageReport(description, rows);
  }

  private static Row row(Matcher line) {
    String count = line.group(1);
    return new Row(
        Kind.valueOf(line.group(2).toUpperCase(Locale.ROOT)),
        line.group(3),
        Character.isDigit(count.charAt(0)) ? Long.parseLong(count) : 0,
        count.equals("impossible"));
  }

  private static boolean endsLike(List<Row> rows, List<Row> like) {
    return rows.size() <= like.size() && like.get(rows.size() - 1).text.equals(rows.getLast().text);
  }
}
