package dev.opwright.cli.lsp;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.lsp4j.DiagnosticRelatedInformation;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.jspecify.annotations.Nullable;

/** Our places and findings in the protocol's terms. Both count columns in UTF-16 units. */
final class Places {
  private Places() {}

  /** Null for a bundled description, which is no file. */
  static @Nullable Path fileOf(Span span) {
    return span.source().name().startsWith("<")
        ? null
        : Path.of(span.source().name()).toAbsolutePath().normalize();
  }

  static @Nullable Location location(Span span) {
    return fileOf(span) instanceof Path file
        ? new Location(file.toUri().toString(), range(span))
        : null;
  }

  private static Range range(Span span) {
    return new Range(position(span.source(), span.start()), position(span.source(), span.end()));
  }

  private static Position position(Source source, int offset) {
    int line = source.lineOf(offset);
    return new Position(line - 1, offset - source.startOfLine(line));
  }

  /** The name that a position touches, or nothing. */
  static String wordAt(Source source, Position position, boolean withDots) {
    String line =
        position.getLine() < source.lineCount() ? source.line(position.getLine() + 1) : "";
    return Pattern.compile(withDots ? "[\\w.]+" : "\\w+")
        .matcher(line)
        .results()
        .filter(it -> it.start() <= position.getCharacter() && position.getCharacter() <= it.end())
        .map(MatchResult::group)
        .findFirst()
        .orElse("");
  }

  /**
   * A finding as shown in one file. One from elsewhere stands at what led there, such as a macro's
   * call, or else at the top.
   */
  static org.eclipse.lsp4j.Diagnostic shownIn(Path file, Diagnostic finding) {
    var range = new Range(new Position(0, 0), new Position(0, 0));
    String prefix = "";
    var related = new ArrayList<Diagnostic.Related>();
    if (finding instanceof Diagnostic.AtPlace placed) {
      boolean isHere = file.equals(fileOf(placed.span()));
      range =
          Stream.concat(
                  Stream.of(placed.span()), placed.related().stream().map(Diagnostic.Related::span))
              .filter(it -> file.equals(fileOf(it)))
              .findFirst()
              .map(Places::range)
              .orElse(range);
      prefix = isHere ? "" : placed.span() + ": ";
      related.addAll(isHere ? List.of() : List.of(new Diagnostic.Related(placed.span(), "here")));
      related.addAll(placed.related());
    }
    DiagnosticSeverity severity =
        switch (finding.severity()) {
          case ERROR -> DiagnosticSeverity.Error;
          case WARNING -> DiagnosticSeverity.Warning;
          case NOTE -> DiagnosticSeverity.Information;
        };
    String message =
        prefix + finding.message() + (finding.help() == null ? "" : "\n" + finding.help());
    var shown =
        new org.eclipse.lsp4j.Diagnostic(range, message, severity, "opwright", finding.code().id());
    shown.setRelatedInformation(
        related.stream()
            .filter(it -> location(it.span()) != null)
            .map(
                it ->
                    new DiagnosticRelatedInformation(
                        Objects.requireNonNull(location(it.span())), it.message()))
            .toList());
    return shown;
  }
}
