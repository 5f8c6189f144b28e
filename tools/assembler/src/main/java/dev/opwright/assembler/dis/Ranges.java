package dev.opwright.assembler.dis;

import dev.opwright.images.Section;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a section at its symbols, as objdump does. No instruction runs from one range into the next.
 */
public final class Ranges {
  /** Mapping symbols: data starts at `$d`, and code at `$x`, `$a` or `$t`. */
  private static final Pattern MAPPING = Pattern.compile("\\$([adtx](\\..*)?|xrv.*)");

  /** Of several names for one address, the greatest is shown. */
  static final Comparator<Symbol> PREFERENCE =
      Comparator.comparing((Symbol it) -> it.kind() == Symbol.Kind.FUNCTION)
          .thenComparing(it -> it.kind() == Symbol.Kind.OBJECT)
          .thenComparing(Symbol::global);

  /** The bytes of a section from one offset up to another. */
  public record Range(int from, int to, @Nullable String label, boolean isData) {}

  private Ranges() {}

  /** Whether a symbol names an address for a reader. */
  static boolean isName(Symbol symbol) {
    return isPlace(symbol) && !isMapping(symbol);
  }

  private static boolean isPlace(Symbol symbol) {
    // GNU as makes up labels named ".L0 " for its relocations.
    return !symbol.name().isEmpty()
        && !symbol.name().equals(".L0 ")
        && symbol.kind() != Symbol.Kind.CONSTANT;
  }

  private static boolean isMapping(Symbol symbol) {
    return symbol.name().startsWith("$") && MAPPING.matcher(symbol.name()).matches();
  }

  /** Ranges that cover the section, in order. */
  public static List<Range> of(Section section, int cellBytes) {
    int size = section.contents().size();
    var symbolsAt = new TreeMap<Integer, List<Symbol>>();
    symbolsAt.put(0, new ArrayList<>());
    for (Symbol symbol : section.symbols()) {
      long cell = symbol.value() - section.contents().address();
      if (isPlace(symbol) && cell >= 0 && cell < size / cellBytes) {
        symbolsAt.computeIfAbsent((int) cell * cellBytes, _ -> new ArrayList<>()).add(symbol);
      }
    }
    var ranges = new ArrayList<Range>();
    boolean mappedAsData = false;
    boolean inObject = false;
    for (var entry : symbolsAt.entrySet()) {
      Symbol best = null;
      for (Symbol symbol : entry.getValue()) {
        if (isMapping(symbol)) {
          mappedAsData = symbol.name().startsWith("$d");
        } else if (best == null || PREFERENCE.compare(symbol, best) > 0) {
          best = symbol;
        }
      }
      inObject = best == null ? inObject : best.kind() == Symbol.Kind.OBJECT;
      ranges.add(
          new Range(
              entry.getKey(),
              symbolsAt.higherKey(entry.getKey()) instanceof Integer next ? next : size,
              best == null ? null : best.name(),
              mappedAsData || inObject || !section.contents().permissions().execute()));
    }
    return ranges;
  }
}
