package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Written;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Template;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * An operand. Its formulas are trees whose field 0 is its bits.
 *
 * @param names ways to write it; the first that covers the bits is printed
 * @param number how it is written if it has no name
 * @param file the register file that its bits choose from, if it stands for a register
 * @param encoder from the number in the text to the bits, if one is written by hand
 */
record OperandSyntax(
    int width,
    List<SortedMap<Long, String>> names,
    @Nullable Numeric number,
    @Nullable String file,
    Expr condition,
    @Nullable Expr encoder) {
  /** A number in the text. */
  record Numeric(Expr shown, Type type, int radix, Written.@Nullable Distance distance) {}

  /** What behaviours make of its bits. */
  record Value(Expr formula, Type type) {}

  boolean accepts(long bits, String name) {
    return names.stream().anyMatch(way -> name.equalsIgnoreCase(way.get(bits)));
  }

  /** Without an {@code access} function, a number's value is its text. */
  Declaration.Operand declare(Term.Name name, @Nullable Value access) {
    String field = file != null && !file.equals("n") ? "n" : "bits";
    Span span = name.span();
    List<Term> bits = List.of(new Term.Name(span, field));
    var ways = new ArrayList<Declaration.Way>();
    for (SortedMap<Long, String> way : names) {
      ways.add(
          new Declaration.Way.Names(
              way.entrySet().stream()
                  .map(
                      it ->
                          new Declaration.NameEntry(
                              span, it.getValue(), Output.number(span, it.getKey())))
                  .toList()));
    }
    Term value =
        file == null
            ? null
            : new Term.Index(span, new Term.Name(span, file), bits.getFirst(), null);
    if (number != null) {
      var shown = new Term.Computed(span, number.shown, number.type, bits);
      value = access == null ? shown : new Term.Computed(span, access.formula, access.type, bits);
      String style =
          number.radix == 16 ? "#x" : number.radix == 8 ? "#o" : number.radix == 2 ? "#b" : "d";
      ways.add(
          new Declaration.Way.Spelled(
              new Template(span, List.of(new Template.Hole(shown, null, style)), null),
              number.distance));
    }
    var own =
        new Declaration.Parameter(new Term.Name(span, field), Output.unsigned(span, width), false);
    return new Declaration.Operand(
        name,
        List.of(own),
        value,
        Exprs.is(condition, 1)
            ? List.of()
            : List.of(new Term.Computed(span, condition, Type.BIT, bits)),
        ways,
        null,
        encoder == null
            ? null
            : new Declaration.Function(
                name,
                List.of(new Declaration.Parameter(own.name(), null, false)),
                null,
                Output.returning(new Term.Computed(span, encoder, Type.unsigned(width), bits))));
  }
}
