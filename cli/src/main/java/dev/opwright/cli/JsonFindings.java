package dev.opwright.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Span;

/** Findings for programs to read; docs/command-line.md gives the fields. */
final class JsonFindings {
  private JsonFindings() {}

  static String line(Diagnostic finding) {
    var json = new JsonObject();
    json.addProperty("severity", finding.severity().label());
    json.addProperty("code", finding.code().id());
    json.addProperty("message", finding.message());
    if (finding.help() != null) {
      json.addProperty("help", finding.help());
    }
    if (finding instanceof Diagnostic.AtPlace placed) {
      addPlace(json, placed.span());
      var others = new JsonArray();
      for (Diagnostic.Related related : placed.related()) {
        var other = new JsonObject();
        other.addProperty("message", related.message());
        addPlace(other, related.span());
        others.add(other);
      }
      json.add("related", others);
    }
    return json + "\n";
  }

  private static void addPlace(JsonObject json, Span span) {
    Span end = span.source().span(span.end(), span.end());
    json.addProperty("file", span.source().name());
    json.addProperty("line", span.line());
    json.addProperty("column", span.column());
    json.addProperty("endLine", end.line());
    json.addProperty("endColumn", end.column());
  }
}
