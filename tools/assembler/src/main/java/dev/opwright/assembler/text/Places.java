package dev.opwright.assembler.text;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.IntFunction;

/** Names the places in objects, which have no source text to show. */
public final class Places {
  private final Map<Source, IntFunction<String>> describers = new IdentityHashMap<>();

  /** An origin for the places of one object. {@code describer} names the place at an offset. */
  public Origin origin(String chars, IntFunction<String> describer) {
    Source source = Source.of("", "");
    describers.put(source, describer);
    return new Origin(chars, source, null, null, null);
  }

  /** A finding with each such place put into words. */
  public Diagnostic named(Diagnostic finding) {
    if (describers.isEmpty() || !(finding instanceof Diagnostic.AtPlace placed)) {
      return finding;
    }
    var message = new StringBuilder(placed.message());
    var related = new ArrayList<Diagnostic.Related>();
    boolean inObject = describers.containsKey(placed.span().source());
    for (Diagnostic.Related other : placed.related()) {
      if (inObject || describers.containsKey(other.span().source())) {
        message.append("; ").append(other.message()).append(": ").append(name(other.span()));
      } else {
        related.add(other);
      }
    }
    return inObject
        ? new Diagnostic.OfBuild(placed.code(), name(placed.span()) + ": " + message, placed.help())
        : new Diagnostic.AtPlace(
            placed.code(), placed.span(), message.toString(), placed.help(), related);
  }

  private String name(Span span) {
    return describers.get(span.source()) instanceof IntFunction<String> describer
        ? describer.apply(span.start())
        : span.toString();
  }
}
