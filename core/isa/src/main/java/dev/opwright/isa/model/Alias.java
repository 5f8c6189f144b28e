package dev.opwright.isa.model;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import java.util.List;
import java.util.Set;

/**
 * A pseudo-instruction. Its formulas are over the slots and then the labels, as 64-bit fields: a
 * number as it was written, the bits of a name, and a label's address. The address is its start.
 *
 * @param labels for each local label, the line before which it stands
 * @param without the options that are off within it
 * @param pooled the slot whose number goes into a literal pool, and which the line sees as that
 *     entry's address; -1 if there is none
 */
public record Alias(
    Span span,
    List<Slot> slots,
    List<Spelling> spellings,
    List<Variant.Condition> conditions,
    List<Line> lines,
    List<Integer> labels,
    Set<String> without,
    int pooled) {

  /** One instruction of the expansion. */
  public record Line(Span span, List<Part> parts) {}

  /** A part of a line. */
  public sealed interface Part {
    record Text(String text) implements Part {}

    /** A slot that is written as a name. */
    record Name(int slot) implements Part {}

    /** A number, 64 bits wide. */
    record Number(Expr formula) implements Part {}
  }
}
