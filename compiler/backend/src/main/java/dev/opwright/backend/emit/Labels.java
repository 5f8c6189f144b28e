package dev.opwright.backend.emit;

import dev.opwright.backend.derive.Proofs;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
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
import java.util.Set;

/** Spells symbols in assembly, in quotes where a template could take one for a word of its own. */
public final class Labels {

  private final Description description;
  private final Set<String> words = new HashSet<>();
  private final Set<String> taken = new HashSet<>(List.of("_end", "__bss_start"));
  private final Map<String, String> spellings = new HashMap<>();
  private final Map<List<?>, Optional<String>> modifiers = new HashMap<>();

  private final Proofs proofs;

  public Labels(Target target) {
    description = target.description();
    proofs = target.proofs();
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
        .computeIfAbsent(List.of(symbol.cuts(), symbol.bits()), _ -> modifierFor(symbol))
        .map(name -> name + "(" + address + ")")
        .orElseGet(() -> symbol.text(address));
  }

  private Optional<String> modifierFor(Symbol symbol) {
    int width = Math.min(32, description.state().counter().width());
    Expr address = Exprs.resize(new Expr.Field(0, width), 64, false);
    long some = 0x1DF1 & Bits.mask(width);
    Expr part = symbol.at(address);
    Expr fits =
        Exprs.equal(
            part,
            Exprs.resize(
                Exprs.slice(part, 0, Math.clamp(symbol.bits(), 1, 64)), 64, symbol.signed()));
    return description.assembly().modifiers().stream()
        .filter(modifier -> !modifier.looksAtLabel() && !Formulas.usesAddress(modifier.formula()))
        .filter(
            modifier ->
                Formulas.evaluate(modifier.formula(), some, 0, 0)
                    == Formulas.evaluate(part, some, 0, 0))
        .filter(
            modifier ->
                proofs.equal(
                    Exprs.resize(Formulas.withField(modifier.formula(), address), 64, false),
                    part,
                    fits))
        .map(Description.Modifier::name)
        .findFirst();
  }
}
