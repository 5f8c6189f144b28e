package dev.opwright.il;

import dev.opwright.diagnostics.Code;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Span;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the parts of a program stand in a text. Kept aside, so that the model stays plain. */
public final class SourceMap {
  public static final SourceMap NONE = new SourceMap(Map.of(), Map.of());

  private final Map<Object, Span> parts;
  private final Map<String, Span> firstUses;

  /** Takes the places of definitions, phis, instructions and jumps, and of symbols' first uses. */
  public SourceMap(Map<Object, Span> parts, Map<String, Span> firstUses) {
    this.parts = new IdentityHashMap<>(parts);
    this.firstUses = Map.copyOf(firstUses);
  }

  /** The places of several modules' parts together. */
  public static SourceMap merge(List<Program> modules) {
    var parts = new IdentityHashMap<Object, Span>();
    var firstUses = new HashMap<String, Span>();
    for (Program module : modules) {
      parts.putAll(module.places().parts);
      module.places().firstUses.forEach(firstUses::putIfAbsent);
    }
    return new SourceMap(parts, firstUses);
  }

  public @Nullable Span of(Object part) {
    return parts.get(part);
  }

  public @Nullable Span firstUseOf(String symbol) {
    return firstUses.get(symbol);
  }

  /** A finding at a place if that is known, or else about the build. */
  public static Diagnostic finding(Code code, @Nullable Span place, String message) {
    return place == null ? Diagnostic.ofBuild(code, message) : Diagnostic.at(code, place, message);
  }
}
