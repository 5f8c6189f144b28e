package dev.opwright.isa.model;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How something is written, which bits it has, and what it means.
 *
 * @param spellings the first is printed
 * @param groups its bits, by the name of the group
 * @param meaning null if the description gives no behaviour
 */
public record Variant(
    Origin origin,
    List<Slot> slots,
    List<Spelling> spellings,
    Map<String, List<Chunk>> groups,
    List<Condition> conditions,
    @Nullable Meaning meaning) {

  /**
   * What a variant keeps from its declaration when subrules are inlined into it.
   *
   * @param fallback whether it only matches what no other variant of its rule does
   * @param code the behaviour as it was written, if there is one
   * @param modes the settings of the {@link Modes} in which it exists, as a set of bits
   */
  public record Origin(
      Span span,
      boolean fallback,
      Map<String, String> attributes,
      String doc,
      @Nullable Span code,
      long modes) {}

  /** A formula over the slots' raw bits that must hold, and how it was written. */
  public record Condition(Expr formula, String text) {}

  public List<Chunk> group(String name) {
    return groups.getOrDefault(name, List.of());
  }

  /** Its own conditions together with those of its operands. */
  public Expr guard() {
    Expr guard = Exprs.TRUE;
    for (Condition condition : conditions) {
      guard = Exprs.and(guard, condition.formula);
    }
    for (int slot = 0; slot < slots.size(); slot++) {
      if (slots.get(slot).type() instanceof Operand operand) {
        var field = new Expr.Field(slot, operand.width());
        guard = Exprs.and(guard, Formulas.withField(operand.condition(), field));
      }
    }
    return guard;
  }

  /** The first spelling, with the slots' names in braces. */
  public String template() {
    return spellings.getFirst().render(slot -> "{" + slots.get(slot).name() + "}");
  }

  public Variant withMeaning(@Nullable Meaning other) {
    return new Variant(origin, slots, spellings, groups, conditions, other);
  }
}
