package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.readers.syntax.Template;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * One way in which an instruction is written.
 *
 * @param texts what stands before each place of a hole, and after the last
 * @param places the number of the hole at each place
 * @param conditions on the fields: when it is written this way
 * @param pins bits that it does not show because it implies them, with their packed values
 */
record AssemblyForm(
    List<String> texts,
    List<Integer> places,
    List<Hole> holes,
    List<Expr> conditions,
    Map<FieldBits, Long> pins) {
  /** An operand in the text; {@code declared} is the name of its declaration. */
  record Hole(String name, FieldBits bits, OperandSyntax operand, String declared) {}

  FieldOrigins placement() {
    var placement = new FieldOrigins();
    for (int hole = 0; hole < holes.size(); hole++) {
      placement.show(holes.get(hole).bits, hole);
    }
    pins.forEach(placement::fix);
    return placement;
  }

  Template template(Span span) {
    return filled(
        span,
        hole ->
            new Template.Hole(
                new Term.Name(span, holes.get(hole).name),
                new Term.Name(span, holes.get(hole).declared),
                ""));
  }

  Template filled(Span span, IntFunction<Template.Part> filling) {
    var parts = new ArrayList<Template.Part>();
    for (int at = 0; at < texts.size(); at++) {
      if (!texts.get(at).isEmpty()) {
        parts.add(new Template.Literal(texts.get(at)));
      }
      if (at < places.size()) {
        parts.add(filling.apply(places.get(at)));
      }
    }
    return new Template(span, parts, null);
  }
}
