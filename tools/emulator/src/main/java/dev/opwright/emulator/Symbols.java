package dev.opwright.emulator;

import dev.opwright.images.SourceLine;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The named addresses of the images that a machine has loaded. */
public final class Symbols {
  private final NavigableMap<Long, Symbol> byAddress = new TreeMap<>(Long::compareUnsigned);
  private final Map<String, Long> byName = new HashMap<>();

  private final List<LongFunction<Optional<SourceLine>>> lines = new ArrayList<>();

  void add(Symbol symbol) {
    if (symbol.global() || !byName.containsKey(symbol.name())) {
      byName.put(symbol.name(), symbol.value());
    }
    // Names with a dollar sign or ".L" are marks that assemblers leave for other tools.
    boolean mark = symbol.name().startsWith("$") || symbol.name().startsWith(".L");
    if (symbol.kind() != Symbol.Kind.CONSTANT && !mark && !symbol.name().isEmpty()) {
      byAddress.merge(symbol.value(), symbol, (old, it) -> rank(it) > rank(old) ? it : old);
    }
  }

  private static int rank(Symbol symbol) {
    return (symbol.kind() == Symbol.Kind.FUNCTION ? 2 : 0) + (symbol.global() ? 1 : 0);
  }

  public OptionalLong address(String name) {
    Long address = byName.get(name);
    return address == null ? OptionalLong.empty() : OptionalLong.of(address);
  }

  /** The nearest symbol at or below an address. */
  public @Nullable Symbol nearest(long address) {
    Map.Entry<Long, Symbol> entry = byAddress.floorEntry(address);
    return entry == null ? null : entry.getValue();
  }

  /** Adds a table of source lines, which is asked after those that are there. */
  public void addLines(LongFunction<Optional<SourceLine>> table) {
    lines.add(table);
  }

  /** The source line of the code at an address, if it is known. */
  public Optional<SourceLine> line(long address) {
    for (LongFunction<Optional<SourceLine>> table : lines) {
      Optional<SourceLine> found = table.apply(address);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** As {@link #describe}, with the line if it is known: {@code 0x1008 <main+0x8> (main.c:3)}. */
  public String locate(long address) {
    return describe(address) + line(address).map(it -> " (" + it + ")").orElse("");
  }

  /** An address with its nearest symbol, as in {@code 0x1008 <main+0x8>}. */
  public String describe(long address) {
    String text = "0x" + Long.toHexString(address);
    Symbol symbol = nearest(address);
    if (symbol == null) {
      return text;
    }
    long offset = address - symbol.value();
    return text
        + " <"
        + symbol.name()
        + (offset == 0 ? "" : "+0x" + Long.toHexString(offset))
        + ">";
  }
}
