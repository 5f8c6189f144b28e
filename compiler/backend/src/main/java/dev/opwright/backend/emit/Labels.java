package dev.opwright.backend.emit;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** Spells symbols in assembly, in quotes where a template could take one for a word of its own. */
public final class Labels {
  private static final int SAMPLES = 64;

  private final Description description;
  private final Set<String> words = new HashSet<>();
  private final Set<String> taken = new HashSet<>(List.of("_end", "__bss_start"));
  private final Map<String, String> spellings = new HashMap<>();
  private final Map<List<Symbol.Cut>, Optional<String>> modifiers = new HashMap<>();

  public Labels(Processor processor) {
    description = processor.description();
    noteWords(description.instructions().root(), new HashSet<>());
    for (Operand operand : description.instructions().operands()) {
      for (Written way : operand.written()) {
        if (way instanceof Written.Names names) {
          names.byBits().values().forEach(this::noteWords);
        }
      }
    }
  }

  private void noteWords(Rule rule, Set<Rule> seen) {
    for (Variant variant : seen.add(rule) ? rule.variants() : List.<Variant>of()) {
      variant.spellings().forEach(spelling -> noteWords(spelling.render(_ -> " ")));
      variant.slots().stream()
          .filter(slot -> slot.type() instanceof Rule)
          .forEach(slot -> noteWords((Rule) slot.type(), seen));
    }
  }

  private void noteWords(String text) {
    words.addAll(List.of(text.toLowerCase(Locale.ROOT).split("[^\\w.]+", -1)));
  }

  /** A symbol's name. The compiler's own labels, which start with {@code .L}, stay as they are. */
  public String of(String symbol) {
    return symbol.startsWith(".L") ? symbol : spellings.computeIfAbsent(symbol, this::spell);
  }

  private String spell(String symbol) {
    String safe = symbol.replaceAll("[^\\w.$]", "_").replaceFirst("^(?![A-Za-z_])", "_");
    String name = safe;
    for (int count = 1; !taken.add(name); count++) {
      name = safe + "_" + count;
    }
    return name.contains("$") || words.contains(name.toLowerCase(Locale.ROOT))
        ? '"' + name + '"'
        : name;
  }

  /** An address or a part of one, by the description's own modifier if it has one for that. */
  String expression(Symbol symbol) {
    long offset = symbol.offset();
    String address = of(symbol.name()) + (offset == 0 ? "" : (offset < 0 ? "" : "+") + offset);
    if (symbol.cuts().isEmpty()) {
      return address;
    }
    return modifiers
        .computeIfAbsent(symbol.cuts(), _ -> modifierFor(symbol))
        .map(name -> name + "(" + address + ")")
        .orElseGet(() -> symbol.text(address));
  }

  private Optional<String> modifierFor(Symbol symbol) {
    long mask = Bits.mask(Math.min(32, description.state().counter().width()));
    return description.assembly().modifiers().stream()
        .filter(modifier -> !modifier.looksAtLabel() && !Formulas.usesAddress(modifier.formula()))
        .filter(
            modifier ->
                new Random(1)
                    .longs(SAMPLES)
                    .map(it -> it & mask)
                    .allMatch(
                        it -> Formulas.evaluate(modifier.formula(), it, 0, 0) == symbol.at(it)))
        .map(Description.Modifier::name)
        .findFirst();
  }
}
