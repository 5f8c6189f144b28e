package dev.opwright.cli.lsp;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Span;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one reading of a file has shown.
 *
 * @param words what may be typed, beside the names that are defined
 * @param hover the text for a line, counted from 1, and the word under the pointer; perhaps empty
 */
record Analysis(
    List<Diagnostic> findings,
    Map<String, Span> definitions,
    Collection<String> words,
    BiFunction<Integer, String, String> hover) {

  static Analysis failed(List<Diagnostic> findings) {
    return new Analysis(findings, Map.of(), List.of(), (_, _) -> "");
  }

  /** While a file is too broken to be read, its names are still those of the last reading. */
  Analysis orNamesOf(Analysis earlier) {
    return definitions.isEmpty() && words.isEmpty()
        ? new Analysis(findings, earlier.definitions, earlier.words, hover)
        : this;
  }

  /**
   * A word's definition; of several local ones, the nearest above a line of a file, or the first.
   */
  @Nullable Span definitionOf(String word, String file, int line) {
    if (definitions.get(word) instanceof Span exact) {
      return exact;
    }
    String ending = word.startsWith(".") ? word : "." + word;
    return definitions.entrySet().stream()
        .filter(it -> it.getKey().endsWith(ending) || it.getKey().equalsIgnoreCase(word))
        .min(
            Comparator.comparingInt(it -> distance(it.getKey(), it.getValue(), ending, file, line)))
        .map(Map.Entry::getValue)
        .orElse(null);
  }

  /** How far a line is below the name that a local one belongs to. */
  private int distance(String name, Span place, String ending, String file, int line) {
    Span owner =
        name.endsWith(ending)
            ? definitions.getOrDefault(name.substring(0, name.length() - ending.length()), place)
            : place;
    return owner.source().name().equals(file) && owner.line() <= line
        ? line - owner.line()
        : Integer.MAX_VALUE;
  }
}
